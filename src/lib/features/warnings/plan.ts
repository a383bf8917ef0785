/** The rejections and rules that the steps of a plan walk into. */
import type { Call } from '../call';
import type { Notes } from '../recall/notes';
import { bearingOnStep, queryOfStep, type Candidate } from './bearing';
import { mayStopEdit, mayWarnOfStep } from './choose';
import { bearingOnCode } from './code';
import { readStep } from './reading';
import { passageOf, say, unsaid, type Told } from './say';
import { partsOfPlan } from './steps';
import { shelfOf, worthSaying } from './weigh';

/** Each costs the embedder a run. */
const MAX_STEPS = 30;
const MAX_BLOCKS = 10;
const MAX_WARNINGS = 4;
/** From this share of what a note shuns, a step has set that aside. */
const DODGED = 0.3;

export async function warnOfPlan(call: Call, plan: string, shown: string[]): Promise<Notes> {
  const shelf = shelfOf(call);
  const { steps, code } = partsOfPlan(shelf.scope.size > 0 ? plan : '');
  const likeliest = steps
    .map((step) => ({ step, share: shelf.touchedBy(readStep(shelf.readers, step))[0]?.share ?? 0 }))
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_STEPS);

  const found: (Candidate & { logit: number; step?: string })[] = code
    .slice(0, MAX_BLOCKS)
    .flatMap((block) =>
      worthSaying(
        bearingOnCode(shelf, '', block).filter(({ signals }) => mayStopEdit(signals)),
        'edit',
      ),
    );
  const dodged = new Map<string, number>();
  for (const { step } of likeliest) {
    call.checkCancelled();
    const query = await queryOfStep(shelf, step);
    const candidates = await bearingOnStep(shelf, query);
    for (const { memory, signals } of candidates)
      if (signals.dodgesShare! > Math.max(DODGED, dodged.get(memory.uid) ?? 0))
        dodged.set(memory.uid, signals.dodgesShare!);
    const guards = candidates.filter(({ signals }) => mayWarnOfStep(signals));
    for (const one of worthSaying(guards, query.embedded ? 'plan' : 'planWords'))
      found.push({ ...one, step });
  }

  const told = new Map<string, Told>();
  for (const { memory, key, signals, step } of found.sort((a, b) => b.logit - a.logit)) {
    // A plan that turns an approach down in one step may well name its problem in another.
    if (signals.walksShare! < (dodged.get(memory.uid) ?? 0) / 2) continue;
    const text = passageOf(memory, (statement) => statement === key.text);
    if (!told.has(text)) told.set(text, { memory, text, step });
  }
  return say(call, 'plan', unsaid('plan', [...told.values()], shown).slice(0, MAX_WARNINGS));
}
