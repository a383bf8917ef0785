/** Finds memories that record a decision or a discarded approach. It goes by tags and wording. */
import { either, withField, withWords } from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import { anyWords, phrase } from '../../store/queries/words';
import { liveText, type Worded } from '../../model/lineage';

const MARKS = ['rejected', 'rejected-approach', 'abandoned', 'dead-end'];

/** Programs reject things too, but in the present tense: "tokens are rejected after an hour". */
const WORDING = new RegExp(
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

const CUES = `rejected|abandoned|ruled out|decided|gave up|dead end|scrapped|ditched|tried|not use
  |dont use|never use|propose|suggest|verworfen|abgelehnt|entschieden|sackgasse`;

/** Narrows a whole store to the texts worth testing, through the keyword index. */
export const MAY_STATE_REJECTION = either(
  withWords(anyWords(CUES.split(/\s*\|/).map((cue) => phrase([cue])))),
  withField('status', 'rejected'),
);

export function statesRejection(memory: Worded & Pick<Memory, 'tags' | 'metadata'>): boolean {
  const { tags, metadata } = memory;
  if (metadata.type === 'todo' || metadata.type === 'issue') return false;
  return (
    metadata.status === 'rejected' ||
    tags.some((tag) => MARKS.includes(tag)) ||
    WORDING.test(liveText(memory))
  );
}

const DECISION_MARK = /^(?:memora\/)?(?:decisions?|adr|preferences?|conventions?|feedback|user)$/i;

const DECISION_WORDING = new RegExp(
  [
    String.raw`\b(?:decided|decision|chose|chosen|picked|agreed|settled on|went with|opted|adopted)\b`,
    String.raw`\b(?:because|instead of|rather than|prefers?|user wants|we use|must|always|never)\b`,
    String.raw`\b(?:entschieden|entscheidung|beschlossen|gewählt|weil|statt|bevorzugt|immer|nie)\b`,
  ].join('|'),
  'i',
);

export function statesDecision({ content, tags, metadata }: Memory): boolean {
  return (
    [...tags, metadata.type, metadata.kind].some((mark) => DECISION_MARK.test(String(mark))) ||
    DECISION_WORDING.test(content)
  );
}
