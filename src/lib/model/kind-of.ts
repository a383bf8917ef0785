/** Tells a memory's kind: by its type, and a note's by its tags and English or German wording. */
import { caseless } from '../text/comparable';
import { typedKind, type Kind } from './kinds';
import { liveText, type Worded } from './lineage';
import type { Draft } from './payloads';

/** Programs reject things too, but in the present tense: "tokens are rejected after an hour". */
const REJECTING = new RegExp(
  [
    String.raw`(?<!\b(?:is|are|be|being|gets?|getting|a|an|the|of|for|on) )\b(?:rejected|abandoned)\b`,
    String.raw`\b(?:ruled out|decided against|decided not to|gave up on|dead end|scrapped|ditched)\b`,
    String.raw`\btried\b[^.\n]{1,160}\b(?:but|failed|did not|didn['’]t|dropped|reverted)\b`,
    String.raw`\b(?:do not|don['’]t|never) (?:use|try|propose|suggest)\b`,
    String.raw`(?<!\b(?:wird|werden)\b[^.\n]{0,80})\b(?:verworfen|abgelehnt)\b`,
    String.raw`\b(?:dagegen entschieden|sackgasse)\b|\bgegen\b[^.\n]{1,60}\bentschieden\b`,
  ].join('|'),
  'i',
);

const RULING = /\b(?:must|always|never|immer|nie)\b/i;

const DECIDING = new RegExp(
  [
    String.raw`\b(?:decided|decision|chose|chosen|picked|agreed|settled on|went with|opted|adopted)\b`,
    String.raw`\b(?:because|instead of|rather than|prefers?|user wants|we use)\b`,
    String.raw`\b(?:entschieden|entscheidung|beschlossen|gewählt|weil|statt|bevorzugt)\b`,
  ].join('|'),
  'i',
);

/** The first that fits counts. A mark is a tag, `metadata.type` or `metadata.kind`. */
const SIGNS: { kind: Kind; mark: RegExp; wording?: RegExp }[] = [
  {
    kind: 'rejection',
    mark: /^(?:rejected(?:-approach)?|abandoned|dead-end)$/,
    wording: REJECTING,
  },
  { kind: 'status', mark: /^status$/ },
  { kind: 'rule', mark: /^(?:rules?|preferences?|conventions?|feedback|user)$/, wording: RULING },
  { kind: 'decision', mark: /^(?:decisions?|adr)$/, wording: DECIDING },
];

/** With `statement`, the kind of that part of the memory. */
export function kindOf(
  memory: Pick<Draft, 'content' | 'tags' | 'metadata'> & Partial<Worded>,
  statement = liveText({ outdated: [], ...memory }),
): Kind {
  const { tags, metadata } = memory;
  const typed = typedKind(metadata);
  if (typed !== 'fact') return typed;
  if (metadata.status === 'rejected') return 'rejection';
  const marks = [...tags, metadata.type, metadata.kind].flatMap((mark) =>
    typeof mark === 'string' ? caseless(mark).replace(/^memora\//, '') : [],
  );
  const sign = SIGNS.find(
    ({ mark, wording }) => marks.some((own) => mark.test(own)) || wording?.test(statement),
  );
  return sign?.kind ?? 'fact';
}
