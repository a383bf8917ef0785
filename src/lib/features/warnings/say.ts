import type { Memory } from '../../model/memory';
import type { Call } from '../call';
import { framed, keysIn, marksOf, noteOf, SILENCE, type Notes } from '../recall/notes';

export const warnedKey = ({ number }: Memory): string => `${number}!`;

export function say(call: Call, tag: string, title: string, memories: Memory[]): Notes {
  if (memories.length === 0) return SILENCE;
  const lines = memories.map((one) => `- ${noteOf(one, 1_500)}${marksOf(call.store.present, one)}`);
  const text = framed(tag, title, lines);
  return { text, ids: memories.map(({ number }) => number), keys: keysIn(text, memories) };
}

export function unshown(memories: Memory[], shown: string[]): Memory[] {
  return memories.filter(({ number }) => !shown.some((key) => key.startsWith(`${number}.`)));
}
