import { either, withField, withWords } from '../../store/queries/conditions';
import { anyWords, phrase } from '../../store/queries/words';

/** Every tag and wording by which `kindOf` tells a rejection has one of these. */
const CUES = `rejected|abandoned|ruled out|decided|gave up|dead end|scrapped|ditched|tried|not use
  |dont use|never use|propose|suggest|verworfen|abgelehnt|entschieden|sackgasse`;

/** Narrows a whole store to the texts worth testing, through the keyword index. */
export const MAY_STATE_REJECTION = either(
  withWords(anyWords(CUES.split(/\s*\|/).map((cue) => phrase([cue])))),
  withField('status', 'rejected'),
);
