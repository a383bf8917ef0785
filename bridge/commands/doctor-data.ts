/** The doctor's checks of the two copies on this machine: the journal, and the serving browser's database. */
import { setTimeout as sleep } from 'node:timers/promises';
import { resultOf } from '../../src/lib/shared/calls';
import { MemoraError } from '../../src/lib/shared/errors';
import { counted } from '../../src/lib/shared/transfer';
import type { Audit } from '../../src/lib/protocol/messages';
import { withHub } from '../client';
import type { Config } from '../config';
import { salvageDue, setAside } from '../journal/salvage';
import { journalDir } from '../journal/segments';
import type { Flags } from '../terminal';
import { describeRebuild, stopIfRunning } from './lifecycle';

const PROGRESS_MS = 3_000;

export async function checkJournal(config: Config, flags: Flags): Promise<string> {
  const acceptLoss = Boolean(flags['accept-loss']);
  const audit = (): Promise<Audit> =>
    withHub(config, (client) => client.command('audit', { acceptLoss }));
  let isRebuilt = salvageDue(config.home);
  const found = await audit().catch(async (error: unknown) => {
    const isDamage = error instanceof MemoraError && error.code === 'journal_damaged';
    if (!flags.repair || !isDamage || error.details.waits) throw error;
    // The next hub builds a new journal.
    await stopIfRunning(config);
    setAside(config.home);
    isRebuilt = true;
    return audit();
  });
  if (found.missing > 0) throw new Error(describeLoss(config, found));

  const count = counted(found.count, 'transaction');
  const state = isRebuilt ? `rebuilt with ${count}` : `${count}, all sound`;
  if (found.accepted > 0) return `${state}; the loss of ${found.accepted} is accepted`;
  if (found.mended > 0)
    return `${state}; ${counted(found.mended, 'damaged record')} mended from a browser, and no transaction is known to be lost`;
  return isRebuilt ? `${state}; no transaction is known to be lost` : state;
}

function describeLoss({ home }: Config, { missing, remains }: Audit): string {
  const [are, them] = missing === 1 ? ['is', 'it'] : ['are', 'them'];
  return [
    `${counted(missing, 'transaction')} that Memora had stored ${are} lost: neither the journal nor a connected browser has ${them}.`,
    `To get ${them} back, open Memora in each browser that you have used it in,`,
    `or run \`memora stop\` and put a newer backup in ${journalDir(home)}.`,
    remains.length > 0 && `What could not be read is in ${remains.join(' and ')}.`,
    `To go on without ${them}${remains.length > 0 ? ', and delete that' : ''}, run \`memora doctor --accept-loss\`.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export async function checkDatabase(config: Config, { repair }: Flags): Promise<string> {
  let found = await verify(config);
  if (found.fault && repair) {
    await withHub(config, (client) => client.command('refill'));
    found = await verify(config);
    if (!found.fault) return 'the browser’s database was damaged, and is refilled from the journal';
  }
  if (found.fault) throw new Error(found.fault);
  return `the engine answered in ${found.ms} ms, and its database is sound`;
}

async function verify(config: Config): Promise<{ ms: number; fault?: string }> {
  for (;;) {
    const started = Date.now();
    const outcome = await withHub(config, (client) =>
      client.call({ tool: 'memory_verify_integrity', args: {}, project: '*', caller: 'script' }),
    );
    const ms = Date.now() - started;
    const failure = 'failure' in outcome ? outcome.failure : undefined;
    if (failure?.error === 'rebuilding') {
      console.log(`wait  Round trip: ${describeRebuild(Number(failure.percent))}`);
      await sleep(PROGRESS_MS);
      continue;
    }
    // The check only reads, so nothing but the data can make it throw.
    const couldNotRead = failure && ['database_error', 'internal_error'].includes(failure.error);
    const isSound = !couldNotRead && resultOf<{ status: string }>(outcome).status === 'ok';
    const fault =
      'The browser’s database is damaged. Run `memora doctor --repair`, which refills it from the journal.';
    return isSound ? { ms } : { ms, fault };
  }
}
