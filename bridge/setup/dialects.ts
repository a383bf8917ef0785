/** On which events each client runs `memora hook`, and how it wants the command written. */
import { commandLine } from '../../src/lib/shared/format';
import { FEATURES, type Feature } from '../hook/features';
import type { Launch } from './launch';
import { assignment, unquoted } from './own-commands';

export interface Trigger {
  /** The features that need the event, each with the tools that it is about, or true. */
  needs: Partial<Record<Feature, string[] | true>>;
  /** In seconds. The hook keeps its own, shorter deadlines; this catches a Node that does not even start. */
  timeout: number;
}

export interface Dialect {
  triggers: Record<string, Trigger>;
  /** The `variables` are words of a POSIX shell. A field that is undefined must not be there. */
  fieldsOf(launch: Launch, variables: string[]): Record<string, unknown>;
}

const SHARED = {
  // Every start clears what was shown.
  SessionStart: { needs: Object.fromEntries(FEATURES.map((name) => [name, true])), timeout: 15 },
  SubagentStart: { needs: { briefing: true }, timeout: 15 },
  // The first prompt makes up for a missed briefing.
  UserPromptSubmit: { needs: { briefing: true, prompt: true, capture: true }, timeout: 5 },
} satisfies Dialect['triggers'];

export const claudeDialect = (windows = process.platform === 'win32'): Dialect => ({
  triggers: {
    ...SHARED,
    PreToolUse: {
      needs: {
        plan: ['ExitPlanMode'],
        file: ['Read', 'Edit', 'MultiEdit', 'Write', 'NotebookEdit'],
      },
      timeout: 15,
    },
    PostToolUseFailure: { needs: { failure: ['Bash', 'PowerShell'] }, timeout: 5 },
    Stop: { needs: { reminder: true, capture: true }, timeout: 5 },
  },
  // On Windows the shell is Git Bash or PowerShell, whichever is there. With `args` there is none.
  fieldsOf: ({ node, entry }, variables) =>
    windows
      ? { command: node, args: [entry, 'hook', ...variables.map(unquoted)] }
      : { command: [...variables, commandLine([node, entry, 'hook'])].join(' '), args: undefined },
});

export const codexDialect = (windows = process.platform === 'win32'): Dialect => ({
  triggers: {
    ...SHARED,
    PreToolUse: { needs: { plan: ['update_plan'], file: ['apply_patch', 'Bash'] }, timeout: 15 },
    PostToolUse: { needs: { file: ['Bash'], failure: ['Bash'] }, timeout: 5 },
    Stop: { needs: { plan: true, reminder: true, capture: true }, timeout: 15 },
  },
  // Codex takes the user's login shell, and PowerShell on Windows.
  fieldsOf({ node, entry }, variables) {
    const words = [node, entry, 'hook', '--client', 'codex'];
    return {
      command: [commandLine(words), ...variables].join(' '),
      commandWindows: windows ? inPowerShell([...words, ...variables.map(unquoted)]) : undefined,
    };
  },
});

/** PowerShell takes typographic quotes for plain ones. */
function inPowerShell(words: string[]): string {
  return `& ${words.map((word) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`).join(' ')}`;
}

/** A hook's command as a line for a POSIX shell, in whichever form it is given. */
export function lineOf({ command, args }: Record<string, unknown>): string {
  if (typeof command !== 'string') return '';
  if (!Array.isArray(args)) return command;
  const wordOf = (word: string): string => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    return name ? assignment(name, value!) : commandLine([word]);
  };
  return [command, ...args.map(String)].map(wordOf).join(' ');
}
