import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, readIfThere } from './files';

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container without an init process, the dead are never collected.
    return (
      process.platform !== 'linux' || !/\) [ZX] /.test(readIfThere(`/proc/${pid}/stat`) ?? ') X ')
    );
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Whether the process ended within the time. */
export async function waitForExit(pid: number, ms: number): Promise<boolean> {
  for (const deadline = Date.now() + ms; isAlive(pid); await sleep(20)) {
    if (Date.now() > deadline) return false;
  }
  return true;
}

/** Kills a process that leads its own group, and the rest of that group. */
export function killGroup(pid: number): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch {
    // It has gone already.
  }
}

/** Tells whether a process id that was written down still means the same program. */
export function commandLineOf(pid: number): string {
  try {
    if (process.platform === 'linux') return readIfThere(`/proc/${pid}/cmdline`) ?? '';
    const [command, ...args] =
      process.platform === 'win32'
        ? [
            'powershell',
            '-NoProfile',
            '-Command',
            `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CommandLine`,
          ]
        : ['ps', '-ww', '-o', 'command=', '-p', String(pid)];
    return execFileSync(command!, args, { encoding: 'utf8' });
  } catch {
    return '';
  }
}
