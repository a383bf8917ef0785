/** Memories from another store, which are written as they are, without absorb. */
import type { Numbers } from '../../store/log/numbers';
import type { Attachment, Draft, Mentions } from '../../model/payloads';
import type { Transaction } from '../../store/log/transaction';
import { withUid } from '../../store/queries/conditions';
import type { Store } from '../../store/store';
import type { Job, Step } from './job';
import type { Outdated } from '../../model/lineage';

export interface IncomingRecord {
  /** Made from what the record says, so that importing it again finds it. */
  uid: string;
  /** Free of secrets. */
  draft: Draft;
  /** The number that it had, to be kept if it is free. */
  number?: number;
  createdAt?: number;
  updatedAt?: number;
  importance?: number;
  /** Why it belongs in the trash. */
  trashed?: string;
  mentions: Mentions;
  /** The edges that start here, by their target. */
  links: Map<string, string>;
  outdated?: Outdated[];
  attachments: Attachment[];
}

const RECORDS_PER_STEP = 25;

export function isHeld({ present, log }: Store, uid: string): boolean {
  return present.has(withUid(uid)) || log.isPurged(uid);
}

/** The wanted number, or one above `highest`, where it takes no later record's away. */
export function numberFor(numbers: Numbers, wanted: number, highest: number): number {
  return numbers.isFree(wanted) ? wanted : Math.max(numbers.next(), highest + 1);
}

export async function recordSteps(job: Job, records: IncomingRecord[]): Promise<Step[]> {
  const { store } = job;
  const byUid = new Map<string, IncomingRecord>();
  for (const record of records) if (!byUid.has(record.uid)) byUid.set(record.uid, record);
  job.summary.duplicates += records.length - byUid.size;
  const held = new Map<string, IncomingRecord>();
  const keeping: IncomingRecord[] = [];
  const others: IncomingRecord[] = [];
  for (const record of byUid.values()) {
    if (isHeld(store, record.uid)) held.set(record.uid, record);
    else (record.number && store.log.numbers.isFree(record.number) ? keeping : others).push(record);
    await job.breathe();
  }
  job.summary.known += held.size;
  // Rising, because after a restart no number below the highest one given counts as free.
  keeping.sort((a, b) => a.number! - b.number!);
  const highest = keeping.at(-1)?.number ?? 0;

  return inSteps([...keeping, ...others]).map((group) => ({
    size: group.length,
    run(call) {
      const { numbers } = store.log;
      const fresh = group.filter(({ uid }) => !isHeld(store, uid));
      job.summary.known += group.length - fresh.length;
      for (const { draft, number } of fresh) {
        job.gained('added', draft);
        if (number && !numbers.isFree(number)) job.summary.renumbered += 1;
      }
      if (job.dryRun || fresh.length === 0) return;
      call.write((tx) => {
        for (const record of fresh)
          write(store, tx, record, numberFor(numbers, record.number ?? 0, highest), held);
      });
    },
  }));
}

/** Versions get a transaction each: in a fork or a loop, the one written last counts as the newest. */
function inSteps(records: IncomingRecord[]): IncomingRecord[][] {
  const groups: IncomingRecord[][] = [];
  for (const record of records) {
    const open = groups.at(-1);
    const alone =
      record.attachments.length > 0 || [...record.links.values()].includes('supersedes');
    if (open && open.length < RECORDS_PER_STEP && !alone) open.push(record);
    else groups.push([record]);
  }
  return groups;
}

/** All of a record is in one transaction, even its links to records that are still to come. */
function write(
  { log }: Store,
  tx: Transaction,
  { uid, draft, createdAt, updatedAt, mentions, ...record }: IncomingRecord,
  number: number,
  held: Map<string, IncomingRecord>,
): void {
  tx.create(draft, { uid, number, createdAt, updatedAt, mentions });
  for (const attachment of record.attachments) tx.attach(uid, attachment);
  if ((record.importance ?? 1) !== 1) tx.set(uid, 'importance', record.importance!);
  for (const [target, type] of record.links) {
    if (log.isPurged(target)) continue;
    tx.setLink(uid, target, type);
    const back = held.get(target)?.links.get(uid);
    if (back) tx.setLink(target, uid, back);
  }
  const outdated = (record.outdated ?? []).filter(({ by }) => !log.isPurged(by));
  tx.mark(
    uid,
    outdated.map((gone) => ({ ...gone, standing: 'outdated' })),
  );
  if (record.trashed !== undefined) tx.trash(uid, record.trashed);
}
