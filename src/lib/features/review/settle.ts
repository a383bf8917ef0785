/** A person's or an agent's word on two memories. */
import { assertNotDocumentPart } from '../../model/documents';
import { invalid } from '../../shared/errors';
import { locate, saysMoreThan, type Quote } from '../../model/lineage';
import type { Transaction } from '../../store/log/transaction';
import type { Label } from '../../model/ports';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import { describeChange } from '../../text/differences';
import { preview } from '../../shared/preview';
import { supersede } from '../absorb/enact';
import { mark, type Marked } from '../absorb/marks';
import { checkSupersedes } from '../supersedes';

export const VERDICTS = [
  'update',
  'outdated',
  'duplicate',
  'contradiction',
  'related',
  'new',
] as const;
export type Ruling = (typeof VERDICTS)[number];

/** Rules on how `memory` stands to `match`, whatever was decided before. Gives the decision's id. */
export function settle(
  present: Snapshot,
  tx: Transaction,
  memory: Memory,
  match: Memory,
  verdict: Ruling,
): string {
  if (memory.uid === match.uid)
    throw invalid('match_id', 'must be another memory than memory_id.').plainly(
      'These two have become one memory meanwhile.',
    );
  for (const end of [memory, match]) assertNotDocumentPart(end, 'rule on');
  // The record belongs to the side that holds the doubt, so that an undo can open it again.
  const [owner, other] = present.relation(match.uid, memory.uid).doubt
    ? [match, memory]
    : [memory, match];
  const before = present.relation(owner.uid, other.uid);
  tx.setRelation(owner.uid, other.uid, { forward: null, backward: null, doubt: null });

  const replaces = verdict === 'update' || verdict === 'outdated';
  const [newer, older] = verdict === 'outdated' ? [match, memory] : [memory, match];
  const marked: Marked[] = [];
  // Where one statement was in doubt, the rest of its memory was not.
  const doubtedIn = (end: Memory): Quote | undefined =>
    end === owner ? before.doubt?.cause : before.doubt?.statement;
  // The verdict overrules what either did to the other's statements, unless it says the same.
  for (const [from, to] of [
    [memory, match],
    [match, memory],
  ] as const) {
    if (replaces && from === newer) continue;
    const doubted = verdict === 'duplicate' || verdict === 'new' ? undefined : doubtedIn(to);
    const overruled = present
      .marksOn(to.uid)
      .filter(({ by, standing }) => by === from.uid && standing !== 'holds')
      .filter(({ text }) => !doubted || doubted.text.includes(text) || text.includes(doubted.text));
    marked.push(...mark(present, tx, to.uid, from.uid, overruled, 'holds'));
  }

  if (replaces) {
    checkSupersedes(present, newer, older, 'verdict');
    const doubted = doubtedIn(older);
    const quotes = doubted
      ? [stillIn(older, doubted)]
      : present
          .marksOn(older.uid)
          .filter(({ by, standing }) => by === newer.uid && standing === 'suspected');
    if (quotes.length === 0 || !saysMoreThan(older.content, quotes))
      supersede(present, tx, newer.uid, older.uid);
    else {
      marked.push(...mark(present, tx, older.uid, newer.uid, quotes, 'outdated'));
      tx.connect(newer.uid, older.uid, 'related_to');
    }
  } else if (verdict === 'duplicate') {
    checkSupersedes(present, match, memory, 'verdict');
    // What the duplicate had replaced must stay replaced.
    for (const edge of present.edges(memory.uid)) {
      if (
        edge.type === 'supersedes' &&
        !present.relation(match.uid, edge.uid).forward?.startsWith('supersede')
      ) {
        tx.connect(match.uid, edge.uid, 'supersedes');
      }
    }
    tx.set(memory.uid, 'sameAs', match.uid);
  } else if (verdict !== 'new') {
    tx.connect(memory.uid, match.uid, verdict === 'related' ? 'related_to' : 'contradicts');
  }

  const label: Label = verdict === 'outdated' ? 'update' : verdict;
  const reason = describeChange(older.content, newer.content);
  return tx.decide(owner.uid, {
    project: owner.project,
    action: 'settled',
    label,
    confidence: 1,
    reason,
    judge: 'caller',
    targets: [{ uid: other.uid, before }],
    ...(marked.length > 0 && { marked }),
  });
}

/** The verdict on one statement must not fall on its whole memory because that was edited. */
function stillIn({ content, number }: Memory, doubted: Quote): Quote {
  const quote = locate(content, doubted);
  if (quote) return quote;
  throw invalid(
    'verdict',
    `#${number} was edited where it said "${preview(doubted.text, 60)}". Name what is untrue now, as outdated: [{id:${number},text:"…"}], or give the verdict related.`,
  ).plainly(
    `#${number} was edited where it said “${preview(doubted.text, 60)}”. Outdate what is untrue on its page, or keep both.`,
  );
}
