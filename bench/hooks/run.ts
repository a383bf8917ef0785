import { execFile } from 'node:child_process';
import type { Env, Home } from '../home';

export interface Ran {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs a program in exactly this environment, with `input` as all of its stdin. */
export function runWith(
  [program, ...args]: string[],
  { env, cwd, input = '' }: { env: Env; cwd: string; input?: string },
): Promise<Ran> {
  return new Promise((done) => {
    const { stdin } = execFile(
      program!,
      args,
      { env, cwd, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) =>
        done({ code: error ? Number(error.code) || 1 : 0, stdout, stderr }),
    );
    // The program may exit without reading.
    stdin!.on('error', () => undefined).end(input);
  });
}

/** What a hook added to the agent's context. */
export function contextOf({ code, stdout, stderr }: Ran): string {
  if (code !== 0) throw new Error(`The hook exited with ${code}: ${stderr}`);
  type Output = { hookSpecificOutput: { additionalContext: string } };
  return stdout && (JSON.parse(stdout) as Output).hookSpecificOutput.additionalContext;
}

/** Runs `memora hook` as Claude Code does: one process for one event. */
export function runHook(home: Home, event: object, env: Env = {}): Promise<Ran> {
  return runWith([process.execPath, home.entry, 'hook'], {
    env: { ...home.env, ...env },
    cwd: home.root,
    input: JSON.stringify({ session_id: 'one', cwd: home.root, ...event }),
  });
}
