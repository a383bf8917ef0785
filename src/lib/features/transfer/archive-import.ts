/** Replays an export's log, each transaction under its own request id, clock and agent. */
import { z } from 'zod';
import { messageOf, Unreadable } from '../../shared/errors';
import { toImage } from '../images/image';
import { FORMAT_VERSION } from '../../shared/batch';
import type { Payload } from '../../model/payloads';
import { redactChange } from '../../store/log/redaction';
import { ARCHIVE_VERSION, PAYLOADS, TRANSACTION, type ArchivedTransaction } from './archive-format';
import { checked } from '../../text/decode';
import type { Job, Step } from './job';
import { isHeld, numberFor } from './records';

const NEWER = 'was written by a newer version of Memora. Update Memora to import it.';

/** What each memory of the export has said, newest first. Its quotes are redacted by that. */
type Texts = Map<string, string[]>;

/** History with a hole in it would give memories that never were, so one fault refuses the file. */
export async function archiveSteps(job: Job, archive: Record<string, unknown>): Promise<Step[]> {
  const { version } = checked(z.object({ version: z.int().min(1) }), archive);
  if (version > ARCHIVE_VERSION) throw new Unreadable(NEWER);
  const { log } = checked(z.object({ log: z.array(z.unknown()) }), archive);

  const transactions: ArchivedTransaction[] = [];
  const texts: Texts = new Map();
  let highest = 0;
  for (const [index, given] of log.entries()) {
    const transaction = checked(TRANSACTION, given, `log[${index}]`);
    if (transaction.v > FORMAT_VERSION) throw new Unreadable(NEWER, `log[${index}]`);
    for (const [place, { uids, payload }] of transaction.changes.entries()) {
      const position = `log[${index}].changes[${place}]`;
      const { kind, field, step, number } = payload;
      checked(
        PAYLOADS.get(`${kind} ${String(kind === 'set' ? field : step)}`) ??
          PAYLOADS.get(kind) ??
          z.unknown(),
        payload,
        position,
      );
      if (['link', 'doubt', 'statement', 'attachment'].includes(kind) && uids.length < 2)
        throw new Unreadable(`uids: a ${kind} needs two.`, position);
      if (kind === 'attachment') checkImage(payload, position);
      keepText(texts, uids[0]!, payload as Payload);
      if (kind === 'create' && job.store.log.numbers.isFree(number as number))
        highest = Math.max(highest, number as number);
    }
    transactions.push(transaction);
    await job.breathe();
  }
  return transactions.map((transaction) => replayStep(job, transaction, highest, texts));
}

function keepText(texts: Texts, uid: string, payload: Payload): void {
  if (payload.kind === 'create') texts.set(uid, [payload.content, ...(texts.get(uid) ?? [])]);
  if (payload.kind === 'set' && payload.field === 'content')
    texts.set(uid, [payload.value.text, ...(texts.get(uid) ?? [])]);
}

/** The app shows an attachment as the type that it claims. */
function checkImage({ type, data }: Record<string, unknown>, position: string): void {
  let found: string;
  try {
    found = toImage(data as string, 'data').type;
  } catch (error) {
    throw new Unreadable(messageOf(error), position);
  }
  if (found !== type) throw new Unreadable(`type: must be ${found}, as the data is.`, position);
}

function replayStep(
  job: Job,
  { changes, ...envelope }: ArchivedTransaction,
  highest: number,
  texts: Texts,
): Step {
  const { store, summary } = job;
  const { log } = store;
  const textsOf = (uids: string[]): string[] => uids.flatMap((uid) => texts.get(uid) ?? []);
  const run: Step['run'] = (call) => {
    if (log.applied(envelope.request)) {
      summary.known += changes.filter(({ payload }) => payload.kind === 'create').length;
      return;
    }
    const kept = changes
      .filter(({ uids }) => !uids.some((uid) => log.isPurged(uid)))
      .map(({ uids, payload }) => ({
        uids,
        payload: redactChange(job.redactor, uids, payload as Payload, textsOf),
      }));
    if (kept.length === 0) return;
    summary.transactions += 1;
    for (const { uids, payload } of kept) {
      if (payload.kind === 'set' && payload.field === 'unjudged') payload.value &&= log.machine;
      if (payload.kind !== 'create') continue;
      payload.unjudged &&= log.machine;
      if (isHeld(store, uids[0]!)) summary.known += 1;
      else {
        job.gained('added', payload);
        if (!log.numbers.isFree(payload.number)) summary.renumbered += 1;
      }
    }
    if (job.dryRun) return;

    call.replay(envelope, (tx) =>
      tx.together(() => {
        for (const { uids, payload } of kept) {
          if (payload.kind === 'create')
            payload.number = numberFor(log.numbers, payload.number, highest);
          tx.replay(uids, payload);
        }
      }),
    );
  };
  return { size: 1, run };
}
