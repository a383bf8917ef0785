import type { Call } from '../call';
import type { Notes } from '../recall/notes';
import { bearingOnError } from './errors';
import { passageOf, say, unsaid } from './say';
import { shelfOf, worthSaying } from './weigh';

/** The recorded cause of the same error. */
export function causeOf(
  call: Call,
  { command, error, shown }: { command: string; error: string; shown: string[] },
): Promise<Notes> {
  const told = worthSaying(bearingOnError(shelfOf(call), command, error), 'failure').map(
    ({ memory, key }) => ({ memory, text: passageOf(memory, (statement) => statement === key) }),
  );
  return say(call, 'failure', unsaid('failure', told, shown));
}
