/** What is said of the notes that were chosen. */
import { kindsOf, statementsOf } from '../../model/kind-of';
import { liveText } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { rejectionsOf } from '../../model/rejection';
import { ruleLineOf } from '../../model/rule-lines';
import type { Warned } from '../../shared/batch';
import { GAP } from '../../text/spans';
import type { Call } from '../call';
import {
  framed,
  keyOf,
  keysIn,
  marksOf,
  noteOf,
  quote,
  SILENCE,
  type Notes,
} from '../recall/notes';
import { driftIfKnown } from '../repository/drift';
import { record } from './record';

export interface Told {
  memory: Memory;
  /** All of its live text, or the part that matters. */
  text: string;
  /** What of the plan goes against it. */
  step?: string;
}

type Moment = Warned['moment'];

const WHOLE_CHARS = 1_200;
/** Only a single statement is ever so long. */
const MOST_CHARS = 2_000;
const STEP_CHARS = 120;

const FROM = 'From the long-term memory of this project';
const FRAMES: Record<Moment, [tag: string, title: string]> = {
  prompt: ['memora-recall', `${FROM}, because it may bear on the prompt.`],
  plan: ['memora-warning', `${FROM}: the plan may repeat a rejected approach, or break a rule.`],
  edit: ['memora-warning', `${FROM}: the edit may repeat a rejected approach, or break a rule.`],
  file: ['memora-file', `${FROM}, about this file.`],
  failure: ['memora-cause', `${FROM}, which may have met this error before.`],
};

export const isGuard = (memory: Memory): boolean =>
  kindsOf(memory).some((kind) => kind === 'rejection' || kind === 'rule');

/** A short note whole. Of a long one, whole statements from the one that `matters`, and all of its rejection. */
export function passageOf(memory: Memory, matters: (statement: string) => boolean): string {
  const whole = liveText(memory);
  if (whole.length <= WHOLE_CHARS) return whole;
  const statements = statementsOf(memory);
  const rejection = rejectionsOf(memory).find(({ statements }) =>
    statements.some(({ text }) => matters(text)),
  );
  const from = Math.max(
    0,
    statements.findIndex(({ text }) => matters(text)),
  );
  let room = WHOLE_CHARS / 2;
  const kept =
    rejection?.statements ??
    statements.slice(from).filter(({ text }, place) => (room -= text.length) > 0 || place === 0);
  const isFirst = kept[0]!.start === statements[0]!.start;
  return [...(isFirst ? [] : [GAP]), ...kept.map(({ text }) => text)].join(' ');
}

/** What goes against a note, or fails as it tells, is warned even if the agent has read the note. */
function keysOf(moment: Moment, { memory, text }: Told): string[] {
  if (moment === 'plan' || moment === 'edit') return [`!${keyOf(memory, text)}`];
  if (moment === 'failure') return [`?${keyOf(memory, text)}`];
  const whole = keysIn(quote(text, Infinity), [memory]);
  return whole.length > 0 ? whole : [keyOf(memory, text)];
}

export function unsaid<T extends Told>(moment: Moment, told: T[], shown: string[]): T[] {
  const said = new Set(shown);
  return told.filter((one) => keysOf(moment, one).some((key) => !said.has(key)));
}

export async function say(call: Call, moment: Moment, all: Told[]): Promise<Notes> {
  if (all.length === 0) return SILENCE;
  const { present } = call.store;
  const drifts = await driftIfKnown(
    call,
    all.map(({ memory }) => memory),
  );
  // Asking the checkout may have changed a memory's branch, and took time in which it could be erased.
  const told = all.flatMap((one) => {
    const memory = present.byUid(one.memory.uid);
    return memory ? { ...one, memory } : [];
  });
  if (told.length === 0) return SILENCE;
  const lines = told.map(({ memory, text, step }) => {
    const file = ruleLineOf(memory.metadata)?.file;
    return [
      `- ${noteOf(memory, MOST_CHARS, text)}${marksOf(present, memory, drifts.get(memory.uid))}`,
      ...(file ? [`[from ${quote(file, STEP_CHARS)}]`] : []),
      ...(step ? [`[the plan says: ${quote(step, STEP_CHARS)}]`] : []),
    ].join(' ');
  });
  const memories = told.map(({ memory }) => memory);
  const warns = moment !== 'prompt' && moment !== 'file';
  record(call, moment, warns ? memories : memories.filter(isGuard));
  const [tag, title] = FRAMES[moment];
  return {
    text: framed(tag, title, lines),
    ids: memories.map(({ number }) => number),
    keys: [...new Set(told.flatMap((one) => [...keysOf(moment, one), ...keysOf('file', one)]))],
  };
}
