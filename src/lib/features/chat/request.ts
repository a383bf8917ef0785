/** Reads what can be read off a message without knowing what it wants: its numbers and its mood. */

export interface Wording {
  /** Without courtesies, and with every mention of a memory as `#42`. */
  body: string;
  /** The same with the mentions as they were typed, for text that is to be stored. */
  typed: string;
  /** It asks, and does not tell. A polite request is no question. */
  question: boolean;
}

/** `\b` knows no umlauts. */
export const words = (source: string, flags = ''): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}])(?:${source})(?![\\p{L}\\p{N}])`, `iu${flags}`);
export const opening = (source: string): RegExp =>
  new RegExp(`^(?:${source})(?![\\p{L}\\p{N}])`, 'iu');

export const WH =
  'what|which|who|whom|whose|when|where|why|how|whether|was|welche[mnrs]?|wer|we[mn]|wessen|wann|wo(?:her|hin|zu|mit|für|rum|von|ran)?|warum|wieso|weshalb|wie(?:viele?)?|ob';

const FILLER =
  /^(?:(?:hey|hi|hallo|ok(?:ay)?|yeah|yes|ja|well|actually|so|now|and|also|then|just|please|pls|kindly|bitte|und|jetzt|dann|memora)[,:!]?\s+)+/iu;
const POLITE = opening(
  "(?:can|could) you(?: please| just)*|(?:would|will) you (?:please|kindly)|i(?:['’]d like| would like| want| need)(?: you)? to|let['’]?s|go ahead and|(?:kannst|könntest) du(?: bitte| mal| mir| dir)*|würdest du(?: mir| dir)? bitte|ich (?:möchte|will|würde gerne?)",
);
const THANKS = /,?\s+(?:please|thanks|thank you|bitte|danke)[.!?]*$/iu;
const ASKS = opening(
  `${WH}|is|are|were|am|do(?! not)|does|did|has|have|had|can|could|should|shall|would|will|may|must|(?:is|are|does|did|has|should|would|was)n['’]t|if|anyone|anybody|remind me (?!to)\\p{L}+|tell|explain|check|confirm|say|know|i wonder|wondering|any idea|ist|sind|war(?:en)?|hat(?:te)?|habe?n?|hast|kann|können|soll(?:te)?n?|sollen|sollten|darf|dürfen|muss|müssen|wird|wurden?|gibt|weißt|erinnerst|sag(?:e|en)?|erklär(?:e|en)?|prüfe?n?|falls|wenn|ersetzt|widerspr\\p{L}+|hängen|hängt|gehör(?:t|en)|gilt|stimmt|steht|verweist|ergänzt|erweitert|implementiert|brauchen|bleibt`,
);
const MENTION = words(
  '(?:notes?|memory|memories|todos?|tasks?|issues?|items?|entry|entries|number|id|no\\.|nr\\.?|nummer|notiz(?:en)?|eintrag|einträge|erinnerung(?:en)?|aufgaben?)\\s+#?(\\d{1,9})(?![.,]\\d)(?:\\s+(and|und|&)\\s+#?(\\d{1,9}))?',
  'g',
);
const PRONOUN = words('it|(?:that|this)(?: one| note| memory)?|es|sie|das|diese notiz');
/** In a message this short, a bare number or a pronoun stands for a memory. */
const TERSE_WORDS = 5;

export function idsIn(text: string): number[] {
  const found = [...text.matchAll(/(?<![\w&])#(\d{1,9})\b/g)].map(([, id]) => Number(id));
  return [...new Set(found)];
}

export function withMentions(text: string): string {
  return text.replace(MENTION, (_, first: string, and?: string, second?: string) =>
    second ? `#${first} ${and} #${second}` : `#${first}`,
  );
}

/** `focus` is the one memory that the last turn was about. */
export function readWording(text: string, focus?: number): Wording {
  const bare = text.normalize('NFC').trim().replace(FILLER, '');
  const polite = POLITE.test(bare);
  let typed = bare.replace(POLITE, '').trim().replace(FILLER, '').replace(THANKS, '');
  // A question mark after a colon, or in quotes, belongs to the text that is to be stored.
  const marked = /[?？]/u.test(bare.replace(/:\s[^]*|["“„][^]*["”“]/u, ''));
  const embedded = polite && words(`${WH}|if`).test(typed.split(/:|\b(?:that|dass)\b/)[0]!);
  const question = ASKS.test(typed) || embedded || (marked && !polite);
  if (polite) typed = typed.replace(/\s*\?+$/, '');

  let body = withMentions(typed);
  if (!question && idsIn(body).length === 0 && body.split(/\s+/).length <= TERSE_WORDS) {
    body = body.replace(/(?<!\S)(\d{1,9})(?=[.!]?$|\s)/g, '#$1');
    if (focus && idsIn(body).length === 0) body = body.replace(PRONOUN, `#${focus}`);
  }
  return { body, typed, question };
}

export function unquoted(text: string): string {
  const trimmed = text.trim();
  return /^["“„'`«»]([^"“”„]*)["”“'`«»]\.?$/u.exec(trimmed)?.[1]?.trim() ?? trimmed;
}
