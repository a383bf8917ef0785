/**
 * Decides what to do with the parser's readings of a message: act on one, or ask which was meant.
 * Only the user's own words are read, so nothing stored can take part.
 */
import { FUNCTIONS } from './functions';
import {
  ANSWER,
  BARE_INTENTS,
  callOf,
  isAnnounced,
  POLITE,
  READING_INTENTS,
  type LooseCall,
} from './intents';
import type { Parse, Parser } from './parser';
import { QUOTED } from './tokens';

export interface Match {
  call: LooseCall;
  /** False where a language model may know better. A question is always settled. */
  settled: boolean;
  /** The changes that may have been meant, for the user to pick from. */
  choices?: LooseCall[];
  /** What the user could say to get further. */
  hint?: string;
}

/** A change is proposed from this probability on. */
export const SURE = 0.6;
/** But not if a question or a refusal is as likely as this. */
const MAX_DOUBT = 0.15;
const POSSIBLE = 0.1;
const MAX_CHOICES = 3;
const INVERTED =
  /\b(?:is|was|are|has|does|did|should|shall|can|ist|sind|wurde|soll(?:te|en)?|kann|darf) (?:#\d+|i|we|ich|wir)\b|^(?:would|will|does|is) \w+ing\b/i;
const OPENS_AS_QUESTION =
  /^(?:what|where|when|why|how|who|which|was|wo|wann|warum|wie|wer) (?:is|are|was|were|do|does|did|ist|sind|wird|wurde|hat|haben)\b/i;
const QUOTATIONS = new RegExp(QUOTED.source, 'gu');
const NAME_IT = 'To change a memory, name it by its number, as in “delete #42”.';
const HINTS: Record<string, string> = {
  unnamed: NAME_IT,
  keep: 'Nothing was changed.',
  beyond:
    'Nothing was changed. Chat makes one change at a time, and needs all of it, as in “tag #42 as auth” or “in #42 change 03:00 to 04:00”. A memory’s own page can do the rest.',
};

/** The check behind the parser. Quotations and a new text may hold any question. */
function looksLikeQuestion(message: string, { spans: { text } }: Parse): boolean {
  const [before, after] = [message.slice(0, text?.start), text ? message.slice(text.end) : ''];
  const own = `${before}…${after}`.replace(QUOTATIONS, '…');
  // "Remember when we left?" asks. After a colon, the mark is the text's own.
  const marked = /[?？]/u.test(isAnnounced(message, text) ? before : own + message.slice(-1));
  return OPENS_AS_QUESTION.test(message) || INVERTED.test(own) || (marked && !POLITE.test(own));
}

/** `focus` is the one memory that the last turn was about. */
export function matchRequest(parse: Parser, message: string, focus?: number, sure = SURE): Match {
  const parses = parse(message);
  const readings = new Map<string, { call?: LooseCall; first: Parse; probability: number }>();
  for (const first of parses) {
    const call = callOf(message, first, focus);
    const key = JSON.stringify(call ?? null);
    const reading = readings.get(key) ?? { call, first, probability: 0 };
    readings.set(key, { ...reading, probability: reading.probability + first.probability });
  }
  const ranked = [...readings.values()].sort((a, b) => b.probability - a.probability);
  const { call, first, probability } = ranked[0]!;
  if (!call) return { call: ANSWER, settled: true, hint: NAME_IT };

  const changes = FUNCTIONS[call.function].changes;
  const asks = looksLikeQuestion(message, first);
  const doubt = parses
    .filter(({ intent }) => intent === 'ask' || intent === 'keep')
    .reduce((sum, one) => sum + one.probability, 0);
  if (changes && !asks && probability >= sure && doubt < MAX_DOUBT) return { call, settled: true };
  const choices = ranked
    .filter((one) => one.probability >= POSSIBLE && !READING_INTENTS.includes(one.first.intent))
    .flatMap((one) => one.call ?? [])
    .slice(0, MAX_CHOICES);
  if (changes) return { call: ANSWER, settled: true, choices };
  const open = !asks && first.intent === 'other';
  const doubted = !asks && BARE_INTENTS.includes(first.intent) && probability < sure;
  if (doubted && choices.length > 0) return { call, settled: true, choices };
  return { call, settled: !open, hint: HINTS[first.intent] };
}
