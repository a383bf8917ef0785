/** Requests whose arguments are marked, as in `tag [id:#7] as [tags:auth]`. */
import { BARE_INTENTS } from '../../src/lib/features/chat/intents';
import type { Slot } from '../../src/lib/features/chat/parser';
import type { Span } from '../../src/lib/text/spans';

export interface Request {
  intent: string;
  text: string;
  slots: (Span & { name: Slot })[];
}

export const MARK = /\[(\w+):([^\]]*)\]/g;

export function unmarked(intent: string, line: string): Request {
  const slots: Request['slots'] = [];
  let dropped = 0;
  const text = line.replace(MARK, (all, name: Slot, value: string, at: number) => {
    slots.push({ name, start: at - dropped, end: at - dropped + value.length });
    dropped += all.length - value.length;
    return value;
  });
  return { intent, text, slots: BARE_INTENTS.includes(intent) ? [] : slots };
}
