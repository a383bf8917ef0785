/** A person's word that some statements no longer hold, with what holds now. */
import { givenKind } from '../../model/kind-of';
import { locate, type Quote } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { MemoraError } from '../../shared/errors';
import { preview } from '../../shared/preview';
import type { Store } from '../../store/store';
import { mark } from '../absorb/marks';
import type { Call } from '../call';
import { checkSupersedes } from '../supersedes';

interface Outdating {
  memory_id: number;
  quotes: Quote[];
  /** The memory that replaces them, or else the text of a new one. */
  by?: number;
  content?: string;
}

const refusal = (message: string): MemoraError => new MemoraError('invalid_input', message);

export function outdate(
  call: Call,
  { memory_id, quotes, by, content }: Outdating,
): { decision: string; by: number; redacted: boolean } {
  const { present } = call.store;
  const older = present.requireItself(memory_id);
  if (older.superseded || older.sameAs)
    throw refusal(`#${older.number} has been replaced meanwhile.`);
  const located = quotes.map((quote) => stillIn(call.store, older, quote));
  const given = by === undefined ? undefined : present.require(by);
  if (given?.uid === older.uid)
    throw refusal('A memory cannot replace its own words. Edit it instead.');
  if (given?.superseded)
    throw refusal(`#${given.number} is an earlier version. Choose a current memory.`);
  if (!given && (!content || located.some(({ text }) => text === content)))
    throw refusal('Say what holds now, in other words than the outdated ones.');

  return call.write((tx) => {
    // What follows a rejection or a status need not be one.
    const tags = older.tags.filter((tag) => !givenKind({ content: '', tags: [tag], metadata: {} }));
    const { project } = older;
    const newer =
      given ?? present.byUid(tx.create({ project, content: content!, tags, metadata: {} }))!;
    checkSupersedes(present, newer, older, 'by');
    const before = present.relation(newer.uid, older.uid);
    const marked = mark(present, tx, older.uid, newer.uid, located, 'outdated');
    if (!before.forward) tx.connect(newer.uid, older.uid, 'related_to');
    const decision = tx.decide(newer.uid, {
      project,
      // An undo of `created` puts the new note into the trash.
      action: given ? 'settled' : 'created',
      label: 'update',
      confidence: 1,
      reason: `${marked.length} outdated`,
      judge: 'caller',
      targets: [{ uid: older.uid, before }],
      marked,
    });
    return { decision, by: newer.number, redacted: tx.redactor.kinds.size > 0 };
  });
}

function stillIn({ history }: Store, memory: Memory, quote: Quote): Quote {
  const earlier = history.revisions(memory).map(({ content }) => content);
  const found = locate(memory.content, quote, earlier);
  if (found) return found;
  throw refusal(
    `#${memory.number} was edited meanwhile, and no longer says “${preview(quote.text, 60)}”.`,
  );
}
