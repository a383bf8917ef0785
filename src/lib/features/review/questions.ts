/** The pairs under review as the app shows them. */
import { liveText, locate, spanOf, type Quote } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import type { Doubt } from '../../model/payloads';
import { digest } from '../../shared/digest';
import { MemoraError } from '../../shared/errors';
import { percent } from '../../shared/format';
import type { Snapshot } from '../../store/state/snapshot';
import { describeChange } from '../../text/differences';
import { without } from '../../text/spans';
import type { Call } from '../call';
import { mentionsOf } from '../results/records';
import { checkSupersedes } from '../supersedes';
import { ALIKE, duplicatesIn } from '../tidy/duplicates';

export const ANSWERS = ['update', 'outdated', 'duplicate', 'related', 'new', 'merge'] as const;
export type Answer = (typeof ANSWERS)[number];

/** One of the two memories. Its text is cut around the words in question, which may be all of it. */
export interface End {
  uid: string;
  id: number;
  project: string;
  agent: string | null;
  createdAt: number;
  mentions: Record<string, number>;
  before: string;
  words: string;
  after: string;
}

export interface Question {
  key: string;
  kind: Doubt['suspected'];
  older: End;
  newer: End;
  /** Changes with either text. A verdict counts only on the texts that it was given on. */
  seen: string;
  reason: string;
  /** How sure its source is, in words. */
  measure: string;
  answers: Answer[];
  likely?: Answer;
}

export interface Questions {
  questions: Question[];
  total: number;
  warning?: string;
}

interface Asking {
  project?: string;
  memory_id?: number;
  limit: number;
}

export function doubtsOf(
  { store: { present } }: Call,
  { project, memory_id, limit }: Asking,
): Questions {
  const about = memory_id === undefined ? undefined : present.require(memory_id);
  const open = present.openReviews(project ?? '*', about?.uid);
  const questions = open.slice(0, limit).map((doubt) => {
    const [older, newer] = present.pair(doubt.older, doubt.newer);
    const contradicts = present.relation(newer.uid, older.uid).forward === 'contradicts';
    const kind = contradicts ? 'contradiction' : doubt.suspected;
    return {
      ...questionOn(present, older, newer, kind === 'contradiction' ? undefined : kind, doubt),
      kind,
      reason: doubt.reason || describeChange(older.content, newer.content),
      measure: doubt.reason ? `${percent(doubt.confidence)} sure` : '',
    };
  });
  return { questions, total: open.length };
}

export async function alikeOf(call: Call, { project, limit }: Asking): Promise<Questions> {
  const asked = { min_similarity: ALIKE, max_similarity: 1, use_llm: true, offset: 0 };
  const found = await duplicatesIn(call, { ...asked, limit, project }, (memory) => memory);
  const questions = found.pairs.map((pair): Question => {
    const { memory_a: older, memory_b: newer, merge: repeat } = pair;
    const both = pair.suggested_action === 'keep_both' ? 'related' : undefined;
    const likely = repeat ? (repeat.source_id === newer.number ? 'duplicate' : 'update') : both;
    return {
      ...questionOn(call.store.present, older, newer, likely),
      kind: 'duplicate',
      reason: pair.llm_reasoning ?? '',
      measure: `${percent(pair.similarity_score)} alike`,
    };
  });
  return { questions, total: found.total_candidates, warning: found.warning };
}

function questionOn(
  present: Snapshot,
  older: Memory,
  newer: Memory,
  likely?: Answer,
  { statement, cause }: Partial<Doubt> = {},
): Omit<Question, 'kind' | 'reason' | 'measure'> {
  const answers = ANSWERS.filter((answer) => isPossible(present, older, newer, answer));
  return {
    key: `${older.uid} ${newer.uid}`,
    older: endOf(present, older, statement),
    newer: endOf(present, newer, cause),
    seen: seenOf(older, newer),
    answers,
    likely: answers.find((answer) => answer === likely),
  };
}

export const seenOf = (older: Memory, newer: Memory): string =>
  digest(JSON.stringify([liveText(older), liveText(newer)]));

function endOf(present: Snapshot, memory: Memory, asked?: Quote): End {
  const { uid, number: id, project, agent, createdAt, content } = memory;
  const quote = (asked && locate(content, asked)) ?? { text: content, start: 0 };
  const { start, end } = spanOf(quote);
  const live = (from: number, to: number): string => {
    const holes = memory.outdated
      .map(spanOf)
      .filter((hole) => hole.start < to && hole.end > from)
      .map((hole) => ({ start: hole.start - from, end: hole.end - from }));
    return holes.length > 0
      ? ` ${without(content.slice(from, to), holes)} `
      : content.slice(from, to);
  };
  return {
    uid,
    id,
    project,
    agent,
    createdAt,
    mentions: mentionsOf(present, memory),
    before: live(0, start).trimStart(),
    words: live(start, end).trim(),
    after: live(end, content.length).trimEnd(),
  };
}

export function isPossible(
  present: Snapshot,
  older: Memory,
  newer: Memory,
  answer: Answer,
): boolean {
  if (answer === 'related' || answer === 'new') return true;
  // The joined text would tell all projects what one knows, or take from them what all know.
  if (answer === 'merge' && older.project !== newer.project) return false;
  const [stays, goes] = answer === 'update' ? [newer, older] : [older, newer];
  try {
    checkSupersedes(present, stays, goes, 'verdict');
    return true;
  } catch (error) {
    if (error instanceof MemoraError) return false;
    throw error;
  }
}
