/** What a client reads on a hook's stdout. Nothing here can grant a permission. */
import type { HookEvent } from './event';

export interface Reply {
  /** Empty for silence. */
  text: string;
  /** The plan or edit is sent back, with the text as the reason. */
  refuses?: boolean;
}

export function outputOf({ name, client }: HookEvent, { text, refuses }: Reply): string {
  if (!text) return '';
  const said =
    refuses && name === 'PreToolUse'
      ? { permissionDecision: 'deny', permissionDecisionReason: text }
      : { additionalContext: text };
  const json = JSON.stringify(
    // Codex takes no context at a stop. The reason for a block becomes its next prompt.
    client === 'codex' && name === 'Stop'
      ? { decision: 'block', reason: text }
      : { hookSpecificOutput: { hookEventName: name, ...said } },
  );
  return `${process.platform === 'win32' ? inAscii(json) : json}\n`;
}

/** PowerShell may pass a program's output through the console's code page. */
function inAscii(json: string): string {
  const escape = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(/[^ -~]/g, escape);
}
