/** Joins two memories. The target supersedes the source, which so stays in its history. */
import { assertNotDocumentPart } from '../../model/documents';
import { isLineage, liveText } from '../../model/lineage';
import { invalid } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import type { Doubt, Merge, Metadata } from '../../model/payloads';
import type { Transaction } from '../../store/log/transaction';
import { normaliseMetadata } from '../../model/metadata';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import type { Store } from '../../store/store';
import { digest } from '../../shared/digest';
import { mark } from '../absorb/marks';
import type { Call } from '../call';
import { written, type Written } from '../results/written';
import { checkSupersedes } from '../supersedes';

export const STRATEGIES = ['append', 'prepend', 'replace', 'keep'] as const;
export type Strategy = (typeof STRATEGIES)[number];

const SEPARATOR = '\n\n---\n\n';

/** Keys that only make sense together: a target that has one takes none from the source. */
const KEY_GROUPS = [
  ['hierarchy', 'section', 'subsection'],
  ['status', 'closed_reason'],
];

interface Merged extends Omit<Written, 'memory'> {
  merged: boolean;
  target_id: number;
  source_id: number;
  updated_memory: Written['memory'];
  decision_id: string;
  message: string;
}

export function mergeInto(
  call: Call,
  source_id: number,
  target_id: number,
  merge_strategy: Strategy,
): Merged {
  const { present } = call.store;
  const source = requireCurrent(call, source_id, 'source_id');
  const target = requireCurrent(call, target_id, 'target_id');
  if (source.uid === target.uid)
    throw invalid('target_id', 'must be another memory than source_id.').plainly(
      'A memory cannot be joined with itself.',
    );
  checkSupersedes(present, target, source, 'source_id');

  return call.write((tx) => {
    const decision_id = merge(present, tx, source, target, merge_strategy);
    const { memory, ...rest } = written(call, tx, target.uid);
    return {
      merged: true,
      target_id: target.number,
      source_id: source.number,
      updated_memory: memory,
      decision_id,
      message: `Merged #${source.number} into #${target.number}. To take it back: memory_review {undo:"${decision_id}"}.`,
      ...rest,
    };
  });
}

function requireCurrent({ store: { present } }: Call, number: number, argument: string): Memory {
  const memory = present.require(number, argument);
  assertNotDocumentPart(memory, 'merge');
  if (!memory.superseded) return memory;
  const [head] = present.byUids(present.chains.heads(memory.uid));
  throw invalid(argument, `#${number} has been superseded. The current one is #${head?.number}.`);
}

/** Gives the id of the decision. */
export function merge(
  present: Snapshot,
  tx: Transaction,
  source: Memory,
  target: Memory,
  strategy: Strategy,
): string {
  // What is outdated in the source stays behind with it.
  const added = liveText(source);
  const content = {
    append: target.content + SEPARATOR + added,
    prepend: added + SEPARATOR + target.content,
    replace: added,
    keep: target.content,
  }[strategy];
  const tags = source.tags.filter((tag) => !target.tags.includes(tag));
  const gained: Metadata = { ...metadataToGain(source, target), merged_from: source.number };
  if ([...content].length > LIMITS.contentChars) {
    throw invalid(
      'merge_strategy',
      `the joined text would be over ${LIMITS.contentChars} characters. Shorten one, or use replace or keep.`,
    ).plainly(
      `The joined text would be over ${LIMITS.contentChars} characters. Shorten one first.`,
    );
  }
  if (target.tags.length + tags.length > LIMITS.tagsPerMemory) {
    throw invalid('source_id', `the two have over ${LIMITS.tagsPerMemory} tags. Remove some.`);
  }

  const relations = moveRelations(present, tx, source.uid, target.uid, strategy);
  // Words that the source says are current, though they were outdated in the text that they replace.
  const marked = (strategy === 'replace' ? target.outdated : [])
    .filter(({ text }) => added.includes(text))
    .flatMap((gone) => mark(present, tx, target.uid, gone.by, [gone], 'holds'));
  if (content !== target.content) tx.setContent(target.uid, content);
  tx.setTags(target.uid, [...target.tags, ...tags]);
  tx.setMetadata(target.uid, normaliseMetadata({ ...target.metadata, ...gained }));

  const before = present.relation(target.uid, source.uid);
  tx.setDoubt(target.uid, source.uid, null);
  tx.connect(target.uid, source.uid, 'supersedes');
  return tx.decide(
    target.uid,
    {
      project: target.project,
      action: 'merged',
      label: 'duplicate',
      confidence: 1,
      reason: `merged by ${strategy}`,
      judge: 'caller',
      targets: [{ uid: source.uid, before }],
      ...(marked.length > 0 && { marked }),
      merge: {
        textBefore: digest(target.content),
        textAfter: digest(present.byUid(target.uid)!.content),
        tags,
        metadata: Object.entries(gained).map(([key, after]) => ({
          key,
          before: target.metadata[key] ?? null,
          after,
        })),
        relations,
      },
    },
    // The reason of a doubt quotes the other memory, whose purge must reach it here too.
    relations.flatMap(({ from, to, before: { doubt } }) => (doubt ? [from, to] : [])),
  );
}

/**
 * Takes back what a merge did to its target, and leaves what was done to it since.
 * False if the text has been edited since, and so stays.
 */
export function unmerge(
  { present, texts }: Store,
  tx: Transaction,
  uid: string,
  merged: Merge,
): boolean {
  const target = present.byUid(uid)!;
  for (const { from, to, before } of merged.relations) tx.setRelation(from, to, before);
  tx.setTags(
    uid,
    target.tags.filter((tag) => !merged.tags.includes(tag)),
  );
  const restored = merged.metadata
    .filter(({ key, after }) => JSON.stringify(target.metadata[key]) === JSON.stringify(after))
    .map(({ key, before }): [string, unknown] => [key, before]);
  tx.setMetadata(uid, { ...target.metadata, ...Object.fromEntries(restored) });

  if (merged.textBefore === merged.textAfter) return true;
  const text = texts.revision(uid, merged.textBefore);
  if (text === undefined || digest(target.content) !== merged.textAfter) return false;
  tx.setContent(uid, text);
  return true;
}

function metadataToGain(source: Memory, target: Memory): Metadata {
  const isTaken = (key: string): boolean =>
    (KEY_GROUPS.find((group) => group.includes(key)) ?? [key]).some((member) =>
      Object.hasOwn(target.metadata, member),
    );
  return Object.fromEntries(Object.entries(source.metadata).filter(([key]) => !isTaken(key)));
}

/** Moves the source's links and open doubts to the target. Gives how things stood before. */
function moveRelations(
  present: Snapshot,
  tx: Transaction,
  source: string,
  target: string,
  strategy: Strategy,
): Merge['relations'] {
  // Words that the target does not take must not outlive a purge of the source.
  const moved = (doubt: Doubt, own: 'cause' | 'statement'): Doubt =>
    strategy === 'keep'
      ? { ...doubt, [own]: undefined, reason: 'this was asked of a memory that has been merged' }
      : doubt;
  const relations: Merge['relations'] = [];
  const note = (from: string, to: string): void =>
    void relations.push({ from, to, before: present.relation(from, to) });

  for (const other of present.tiedTo(source)) {
    if (other === target) {
      note(source, target);
      tx.setDoubt(source, target, null);
      continue;
    }
    const { forward, backward, doubt } = present.relation(source, other);
    // What the source had replaced stays behind it in the chain.
    if (isLineage(forward) || isLineage(backward)) continue;
    const doubted = present.relation(other, source).doubt;
    const held = present.relation(target, other);
    note(source, other);
    note(target, other);
    note(other, target);

    tx.connect(source, other, null);
    if ([held.forward, held.backward].every((type) => type === null || type === 'related_to')) {
      tx.setLink(target, other, forward ?? held.forward);
      tx.setLink(other, target, backward ?? held.backward);
    }
    if (held.doubt || present.relation(other, target).doubt) continue;
    if (doubt) tx.setDoubt(target, other, moved(doubt, 'cause'));
    if (doubted) tx.setDoubt(other, target, moved(doubted, 'statement'));
  }
  return relations;
}
