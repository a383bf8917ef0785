import type { Call } from '../call';
import { SILENCE, type Notes } from '../recall/notes';
import { bestMatch } from './plan';
import { say, unshown } from './say';

export async function causeOf(
  call: Call,
  { error, shown }: { command: string; error: string; shown: string[] },
): Promise<Notes> {
  if (!error.trim()) return SILENCE;
  const title = 'From the long-term memory of this project, which has met this error before.';
  const notes = await bestMatch(call, error.trim().slice(-450));
  return say(call, 'memora-cause', title, unshown(notes, shown));
}
