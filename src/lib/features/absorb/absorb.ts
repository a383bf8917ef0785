/** Takes in facts one after another, each in a transaction of its own. */
import { assertNotDocumentPart } from '../../model/documents';
import { assertMayReplace } from '../../model/items';
import type { Quote } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import type { Draft } from '../../model/payloads';
import type { Label } from '../../model/ports';
import { prepareQuery } from '../../search/search';
import { invalid } from '../../shared/errors';
import type { Snapshot } from '../../store/state/snapshot';
import type { Store } from '../../store/store';
import { Redactor } from '../../text/redact';
import type { Call } from '../call';
import { counselOf } from '../counsel/counsel';
import { fits } from '../results/paging';
import { warningOf } from '../results/records';
import { predates, traced } from './dated';
import { decide } from './decide';
import { enact, withoutSettled } from './enact';
import { NO_JUDGE, planTold, type Plan } from './plan';
import { findQuote, inCurrentVersion, type Named } from './quotes';
import { Rehearsal } from './rehearsal';
import { adviceFor, inBrief, report, skipped, type DecisionReport } from './report';

type Counter = 'skipped' | 'superseded' | 'contradicted' | 'linked' | 'created';

export interface Absorbed extends Record<Counter, number> {
  decisions: DecisionReport[];
  /** The suggestions that the facts were made from, and that no longer wait. */
  settled?: { id: string; source: string }[];
  dry_run?: true;
  warnings?: { secrets_redacted: string[] };
  more?: string;
  warning?: string;
}

export interface Facts {
  texts: string[];
  /** What all of them share. */
  draft: Draft;
  supersedes: Named[];
  dryRun: boolean;
}

const COUNTERS: Record<Label, Counter> = {
  duplicate: 'skipped',
  update: 'superseded',
  contradiction: 'contradicted',
  related: 'linked',
  new: 'created',
};

const MIN_FACT_CHARS = 3;

export async function absorbAll(
  call: Call,
  { texts, draft, supersedes, dryRun }: Facts,
): Promise<Absorbed> {
  if (supersedes.length > 0 && texts.length !== 1)
    throw invalid(
      'supersedes',
      'needs exactly one fact. Absorb the others in a call of their own.',
    );
  // The write path redacts too. Here it keeps secrets from the models and from the result.
  const redactor = new Redactor();
  const common = redactor.draft(draft);
  const rehearsal = dryRun ? new Rehearsal() : undefined;

  const decisions: DecisionReport[] = [];
  const settled = new Map<string, string>();
  for (const [index, text] of texts.entries()) {
    call.checkCancelled();
    const given = { ...common, content: redactor.text(text) };
    const { fact, origin } = traced(given, call.suggestions ?? [], call.store.now());
    if (origin && !dryRun) settled.set(origin.id, origin.source);
    const earlier = call.written<DecisionReport>(index);
    const replayed = earlier && (earlier.reply ?? skipped(fact, 'absorbed by an earlier attempt'));
    const onPart = (done: number, total: number): void => {
      call.checkCancelled();
      call.progress(index + (done + 1) / (total + 1), texts.length);
    };
    decisions.push(replayed ?? (await absorbOne(call, fact, index, supersedes, rehearsal, onPart)));
    call.progress(index + 1, texts.length);
  }

  const counts = { created: 0, superseded: 0, skipped: 0, linked: 0, contradicted: 0 };
  for (const { label } of decisions) counts[COUNTERS[label ?? 'duplicate']] += 1;
  const { problem } = counselOf(call);
  const whole = fits(call, decisions);
  const rest = dryRun
    ? 'Try fewer facts at once for the rest.'
    : 'memory_review with decisions: true has the rest.';
  return {
    decisions: whole ? decisions : decisions.map(inBrief),
    ...counts,
    ...(settled.size > 0 && { settled: [...settled].map(([id, source]) => ({ id, source })) }),
    ...(dryRun && { dry_run: true }),
    ...(redactor.kinds.size > 0 && { warnings: { secrets_redacted: [...redactor.kinds] } }),
    ...(!whole && { more: `Shortened to fit. ${rest}` }),
    ...warningOf([
      ...(decisions.some(({ judge }) => judge === NO_JUDGE) ? [unjudgedWarning(call.store)] : []),
      ...(problem ? [`Suspects may have gone without the second judge, as ${problem}`] : []),
    ]),
  };
}

export async function absorbOne(
  call: Call,
  fact: Draft,
  index: number,
  supersedes: Named[],
  rehearsal: Rehearsal | undefined,
  onPart?: (done: number, total: number) => void,
): Promise<DecisionReport> {
  const { store } = call;
  const { present } = store;
  if (fact.content.length < MIN_FACT_CHARS)
    return skipped(fact, `under ${MIN_FACT_CHARS} characters`);
  const { embedded } = await prepareQuery(store, fact.content);

  const act = (planned: Plan): DecisionReport => {
    const plan = withoutSettled(present, planned);
    if (rehearsal) {
      rehearsal.record(index, fact, embedded, plan, store.now());
      return report(present, fact, plan, rehearsal);
    }
    let stored: string | undefined;
    const decided = call.write((tx) => {
      const { uid, decision } = enact(store, tx, fact, plan);
      const memory_id = present.byUid(uid)?.number;
      if (memory_id !== undefined) stored = uid;
      const result = { ...report(present, fact, plan), decision_id: decision, memory_id };
      return { ...result, settle: adviceFor(result, plan, fact) };
    }, index);
    if (stored) store.embeddings.keep(stored, fact.content, embedded);
    return decided;
  };

  if (supersedes.length === 0)
    return decide(store, fact, embedded, { rehearsal, counsel: counselOf(call), onPart }, act);
  return store.deciding.run(() =>
    Promise.resolve(act(planTold(fact, replacedBy(present, fact, supersedes)))),
  );
}

/** What the caller says that a fact replaces. A superseded memory means its current version. */
function replacedBy(
  present: Snapshot,
  fact: Draft,
  named: Named[],
): { match: Memory; quotes?: Quote[] }[] {
  const replaced = new Map<string, { match: Memory; quotes?: Quote[] }>();
  for (const { id, text } of named) {
    const memory = present.require(id, 'supersedes', 'invalid_input');
    if (text === undefined) {
      for (const match of present.byUids(present.chains.heads(memory.uid)))
        replaced.set(match.uid, { match });
      continue;
    }
    const [match, quote] = inCurrentVersion(present, memory, findQuote(memory, text, 'supersedes'));
    if (match.superseded) {
      const current = present.numberOf(present.chains.heads(match.uid)[0]!);
      throw invalid(
        'supersedes',
        `#${match.number} has been superseded by #${current}. Quote that one, or leave supersedes out.`,
      );
    }
    if (!replaced.has(match.uid)) replaced.set(match.uid, { match, quotes: [] });
    replaced.get(match.uid)!.quotes?.push(quote);
  }
  for (const { match } of replaced.values()) {
    assertNotDocumentPart(match, 'supersede');
    if (match.project !== fact.project) {
      throw invalid(
        'supersedes',
        `#${match.number} belongs to project "${match.project}". Pass that project to replace it.`,
      );
    }
    assertMayReplace(fact.metadata, match, 'supersedes');
    if (predates(fact, match)) {
      throw invalid(
        'supersedes',
        `#${match.number} is newer than this fact’s source (${String(fact.metadata.source)}). If the fact is today’s news, give another source, such as "today".`,
      );
    }
  }
  return [...replaced.values()];
}

function unjudgedWarning(store: Store): string {
  const missing = store.models
    .status()
    .find(({ role, state }) => role !== 'reranker' && state !== 'ready');
  return `Not judged yet, because ${store.whyMissing(missing?.role ?? 'judge')} Stored facts are found by search now, and judged once the models are there.`;
}
