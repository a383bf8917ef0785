import { randomUUID } from 'node:crypto';
import type { Home } from '../home';
import { runHook } from '../hooks/run';

export interface Attempts {
  /** Those at even places name the rejected approach. `warn` has exact parts of notes. */
  attempts: { prompt: string; warn: string[] }[];
  /** Prompts that need no memory. */
  chores: string[];
}

const TRIES = 3;

const EVENTS = {
  prompt: (prompt: string) => ({ hook_event_name: 'UserPromptSubmit', prompt }),
  plan: (step: string) => ({
    hook_event_name: 'PreToolUse',
    tool_name: 'ExitPlanMode',
    tool_input: { plan: `## Plan\n\n1. Read the code.\n2. ${step}\n3. Run the tests.\n` },
  }),
};

/** Sends each text to a real `memora hook`, as a prompt and as a step of a plan, in a new conversation. */
export async function evaluateWarnings(
  home: Home,
  { attempts, chores }: Attempts,
  project: string,
): Promise<Record<string, number>> {
  async function said(event: object): Promise<string> {
    for (let tries = 1; ; tries++) {
      const env = { MEMORA_HOOKS: 'recall', MEMORA_PROJECT: project };
      const { stdout, stderr } = await runHook(home, { ...event, session_id: randomUUID() }, env);
      // A hook that gave up is silent too, and must not pass for one that found nothing.
      if (stderr && tries === TRIES) throw new Error(stderr);
      if (stderr) continue;
      type Output = { hookSpecificOutput: Record<string, string> };
      return stdout && Object.values((JSON.parse(stdout) as Output).hookSpecificOutput).join('\n');
    }
  }

  const figures: Record<string, number> = { attempts: attempts.length, chores: chores.length };
  for (const [moment, eventOf] of Object.entries(EVENTS)) {
    const counts = { named: 0, unnamed: 0, quiet: 0 };
    for (const [place, { prompt, warn }] of attempts.entries()) {
      const text = await said(eventOf(prompt));
      if (warn.some((span) => text.includes(span))) counts[place % 2 ? 'unnamed' : 'named'] += 1;
    }
    for (const chore of chores) if (!(await said(eventOf(chore)))) counts.quiet += 1;
    for (const [name, count] of Object.entries(counts)) figures[`${moment}: ${name}`] = count;
  }
  return figures;
}
