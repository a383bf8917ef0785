/** The last check before a change is proposed, whether the matcher or a model picked it. */
import { opening, readWording, words } from './request';
import { partsOf } from './slots';
import { CUES, OPENINGS } from './vocabulary';

const SHOWS = opening(
  'show|list|display|view|print|find|search|zeige?|liste|finde?|suche?|(?:\\p{L}+ )?(?:tags|labels) (?:of|on|for|von) #\\d+\\W*$',
);
/** "Can you remember the outage?" asks. With "that", "this" or a colon, it tells. */
const RECALLS = /(?<!\p{L})(?:can|could) you remember (?!th(?:at|is)\b)[^:]*$/iu;
const INVERTED = words('(?:is|was|do|does|did|has|should|shall|can) (?:#\\d+|i|we)');
const NAMES_A_MEMORY = words('#\\d+|it|es');

/** Whether a message asks or wants to see something, also after a lead-in such as "Quick question:". */
export function onlyAsks(text: string, focus?: number): boolean {
  const { body, typed, question } = readWording(text, focus);
  if (question) return true;
  const stores = OPENINGS.some(
    ([name, pattern]) => (name === 'create' || name === 'todo') && pattern.test(typed),
  );
  if (stores) return RECALLS.test(text);

  // A new text, like a quotation, may hold any question.
  const { head } = partsOf(body, typed);
  const rewrites = CUES.some(([name, cue]) => name === 'update' && cue.test(head));
  const own = (rewrites ? head : body).replace(/["“„][^"“”„]*["”“]/gu, '…');
  return (
    SHOWS.test(own) ||
    /[?？]/u.test(own) ||
    INVERTED.test(own) ||
    own
      .split(/[,;:.!]\s|\s[–—-]\s/u)
      .some((clause) => NAMES_A_MEMORY.test(clause) && readWording(clause).question)
  );
}
