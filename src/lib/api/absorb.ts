import { z } from 'zod';
import type { Candidate } from '../features/absorb/candidates';
import { decide } from '../features/absorb/decide';
import { enact } from '../features/absorb/enact';
import { NO_JUDGE, outcomeOf, planTold, reasonOf, type Plan } from '../features/absorb/plan';
import { Rehearsal } from '../features/absorb/rehearsal';
import { counselOf } from '../features/counsel/counsel';
import { assertNotDocumentPart } from '../model/documents';
import { invalid } from '../shared/errors';
import { LIMITS } from '../shared/limits';
import type { Doubt, Draft } from '../model/payloads';
import type { Label } from '../model/ports';
import { prepareQuery } from '../search/search';
import { assertMayReplace } from '../model/items';
import type { Store } from '../store/store';
import { head, preview } from '../shared/preview';
import { Redactor } from '../text/redact';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';
import { fits } from '../features/results/paging';
import { round, warningOf } from '../features/results/records';

export interface DoubtReport {
  /** Null in a dry run when the match is an earlier fact of the call, which `fact_index` names. */
  id: number | null;
  fact_index?: number;
  preview?: string;
  suspected: Doubt['suspected'];
  confidence: number;
}

export interface DecisionReport {
  fact?: string;
  action: string;
  label?: Label;
  confidence?: number;
  reason?: string;
  judge?: string;
  decision_id?: string;
  memory_id?: number;
  match_id?: number | null;
  target_id?: number | null;
  target_ids?: (number | null)[];
  doubts?: DoubtReport[];
  /** The call that settles the doubts. */
  settle?: string;
}

const COUNTERS: Record<Label, 'skipped' | 'superseded' | 'contradicted' | 'linked' | 'created'> = {
  duplicate: 'skipped',
  update: 'superseded',
  contradiction: 'contradicted',
  related: 'linked',
  new: 'created',
};

const MIN_FACT_CHARS = 3;

export const absorb = operation({
  name: 'memory_absorb',
  description:
    'Remember facts: decisions with their reasons, rejected approaches, root causes, preferences. Give one self-contained statement each. A duplicate is skipped, an update supersedes the old version, a contradiction is flagged, and the rest is stored. With doubts, both facts were kept: settle them with memory_review.',
  effect: 'writes',
  audience: 'core',
  input: {
    facts: z.array(inputs.content).min(1).max(LIMITS.factsPerCall),
    supersedes: z
      .array(inputs.id)
      .max(20)
      .optional()
      .describe('Ids that you know the fact replaces. Needs exactly one fact.'),
    source: z.string().max(200).default('manual'),
    confidence: z.number().min(0).max(1).default(0.8),
    context: inputs.note.optional(),
    metadata: inputs.metadata.optional(),
    tags: inputs.tags.optional(),
    dry_run: z.boolean().default(false),
    project: inputs.writeProject,
  },
  async run({ facts, supersedes = [], source, confidence, context, dry_run, ...args }, call) {
    if (supersedes.length > 0 && facts.length !== 1) {
      throw invalid(
        'supersedes',
        'needs exactly one fact. Absorb the others in a call of their own.',
      );
    }
    // The write path redacts too. Here it keeps secrets from the models and from the result.
    const redactor = new Redactor();
    const metadata = { source, confidence, ...(context && { context }), ...args.metadata };
    const common = redactor.draft(inputs.draftOf({ ...args, metadata, content: '' }, call));
    const rehearsal = dry_run ? new Rehearsal() : undefined;

    const decisions: DecisionReport[] = [];
    for (const [index, text] of facts.entries()) {
      call.checkCancelled();
      const fact = { ...common, content: redactor.text(text) };
      const earlier = call.written(index);
      const replayed =
        earlier &&
        ((earlier.reply as DecisionReport | undefined) ??
          skipped(fact, 'absorbed by an earlier attempt'));
      decisions.push(replayed ?? (await absorbOne(call, fact, index, supersedes, rehearsal)));
      call.progress(index + 1, facts.length);
    }

    const counts = {
      created: 0,
      superseded: 0,
      skipped: 0,
      linked: 0,
      contradicted: 0,
      consolidated: 0,
      tombstoned: 0,
    };
    for (const { label } of decisions) counts[COUNTERS[label ?? 'duplicate']] += 1;
    const { problem } = counselOf(call);
    return {
      decisions: fits(call, decisions) ? decisions : decisions.map(inBrief),
      ...counts,
      ...(dry_run && { dry_run }),
      ...(redactor.kinds.size > 0 && { warnings: { secrets_redacted: [...redactor.kinds] } }),
      ...(!fits(call, decisions) && {
        more: 'Shortened to fit. memory_review has the reasons and the doubts.',
      }),
      ...warningOf([
        ...(decisions.some(({ judge }) => judge === NO_JUDGE) ? [unjudgedWarning(call.store)] : []),
        ...(problem ? [`Doubts may have gone without the second judge, as ${problem}`] : []),
      ]),
    };
  },
});

export async function absorbOne(
  call: Call,
  fact: Draft,
  index: number,
  supersedes: number[],
  rehearsal: Rehearsal | undefined,
): Promise<DecisionReport> {
  const { store } = call;
  if (fact.content.length < MIN_FACT_CHARS)
    return skipped(fact, `under ${MIN_FACT_CHARS} characters`);
  const query = await prepareQuery(store, fact.content);

  const act = (plan: Plan): DecisionReport => {
    if (rehearsal) {
      rehearsal.record(index, fact, query.embedded, plan);
      return { ...report(store, fact, plan, rehearsal), action: outcomeOf(plan).dryAction };
    }
    let stored: string | undefined;
    const decided = call.write((tx) => {
      const { uid, decision } = enact(store, tx, fact, plan);
      const number = store.present.byUid(uid)?.number;
      if (number !== undefined) stored = uid;
      const result: DecisionReport = {
        ...report(store, fact, plan),
        decision_id: decision,
        memory_id: number,
      };
      const [doubt] = result.doubts ?? [];
      if (doubt) {
        result.settle = `If so, call memory_review {memory_id:${number},match_id:${doubt.id},verdict:"${doubt.suspected === 'duplicate' ? 'duplicate' : 'update'}"}; if both hold, verdict:"related".`;
      }
      return result;
    }, index);
    if (stored) store.embeddings.keep(stored, fact.content, query.embedded);
    return decided;
  };

  const rehearsed = rehearsal?.circumstances(fact, query.embedded);
  if (supersedes.length === 0)
    return decide(store, fact, query, { ...rehearsed, counsel: counselOf(call) }, act);
  return store.deciding.run(() =>
    Promise.resolve(act(planTold(fact, replacedBy(store, fact, supersedes)))),
  );
}

/** The memories that the caller says a fact replaces. A superseded one means its current version. */
function replacedBy({ present }: Store, fact: Draft, numbers: number[]): Candidate[] {
  const heads = numbers.flatMap((number) =>
    present.chains.heads(present.require(number, 'supersedes', 'invalid_input').uid),
  );
  return present.byUids([...new Set(heads)]).map((memory) => {
    assertNotDocumentPart(memory, 'supersede');
    if (memory.project !== fact.project) {
      throw invalid(
        'supersedes',
        `#${memory.number} belongs to project "${memory.project}". Pass that project to replace it.`,
      );
    }
    assertMayReplace(fact.metadata, memory, 'supersedes');
    return { ...memory, similarity: 1 };
  });
}

function report(
  { present }: Store,
  fact: Draft,
  plan: Plan,
  rehearsal?: Rehearsal,
): DecisionReport {
  const { action, label } = outcomeOf(plan);
  const idOf = ({ uid }: Candidate): number | null => present.byUid(uid)?.number ?? null;
  const result: DecisionReport = {
    fact: head(fact.content, 80),
    action,
    label,
    confidence: round(plan.confidence, 2),
    reason: reasonOf(plan),
    judge: plan.judge,
  };
  const [first] = plan.steps;
  if (first) result[action === 'skipped' ? 'match_id' : 'target_id'] = idOf(first.match);
  if (action === 'superseded') {
    result.target_ids = plan.steps
      .filter(({ act }) => act === 'supersede')
      .map(({ match }) => idOf(match));
  }
  const doubts = plan.steps.flatMap(({ match, doubt }): DoubtReport[] =>
    doubt
      ? [
          {
            id: idOf(match),
            fact_index: rehearsal?.indexOf(match.uid),
            preview: preview(match.content, 160),
            suspected: doubt.suspected,
            confidence: round(doubt.confidence, 2),
          },
        ]
      : [],
  );
  return doubts.length > 0 ? { ...result, doubts } : result;
}

function skipped(fact: Draft, reason: string): DecisionReport {
  return { fact: head(fact.content, 80), action: 'skipped', reason };
}

function inBrief({
  action,
  memory_id,
  match_id,
  target_id,
  doubts,
}: DecisionReport): DecisionReport {
  return {
    action,
    memory_id,
    match_id,
    target_id,
    doubts: doubts?.map((doubt) => ({ ...doubt, preview: undefined })),
  };
}

function unjudgedWarning(store: Store): string {
  const missing = store.models
    .status()
    .find(({ role, state }) => role !== 'reranker' && state !== 'ready');
  return `Not judged yet, because ${store.whyMissing(missing?.role ?? 'judge')} Stored facts are found by search now, and judged once the models are there.`;
}
