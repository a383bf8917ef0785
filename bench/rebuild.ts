/** Upgrades a store of the first release, and kills the browser halfway through the rebuild. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { withHub, type HubClient } from '../bridge/client';
import { readConfig } from '../bridge/config';
import { findHub } from '../bridge/connect';
import { MemoraError } from '../src/lib/shared/errors';
import { create, question } from './corpus';
import { Home, type Agent } from './home';
import { timed } from './report';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  // Embedding is most of the time that it takes to fill a store, and a rebuild leaves vectors alone.
  options: { unembedded: { type: 'boolean', default: false } },
});
const MEMORIES = Number(positionals[0] ?? 10_000);
const KILL_AT_PERCENT = 50;
const POLL_MS = 200;

const show = (name: string, value: string | number): void =>
  console.log(`${name.padEnd(52)} ${value}`);
const seconds = (ms: number): string => `${(ms / 1_000).toFixed(1)} s`;

/** Searches until there is an answer. Gives how long each reply took, refusals too. */
async function searchUntilServed(agent: Agent): Promise<number[]> {
  const waits: number[] = [];
  for (let served = false; !served;) {
    const search = agent.call('memory_hybrid_search', { query: question(waits.length) }).then(
      () => (served = true),
      (error: unknown) => {
        if (!(error instanceof MemoraError) || error.code !== 'rebuilding') throw error;
      },
    );
    waits.push(await timed(() => search));
    if (!served) await sleep(POLL_MS);
  }
  return waits;
}

/** Gives the percentage at the kill, and the first one that the next browser reports. */
async function killHalfway(hub: HubClient): Promise<string> {
  for (let killed: { pid: number; at: number } | undefined; ; await sleep(POLL_MS)) {
    const { engine, headless, rebuilding } = await hub.command('status');
    if (engine) return killed ? `at ${killed.at}%` : 'none: the rebuild was too short';
    if (rebuilding === undefined || !headless) continue;
    if (killed && killed.pid !== headless.pid) return `at ${killed.at}%, went on at ${rebuilding}%`;
    if (killed || rebuilding < KILL_AT_PERCENT) continue;
    process.kill(headless.pid, 'SIGKILL');
    killed = { pid: headless.pid, at: rebuilding };
  }
}

/** The agent's relay starts the hub. */
async function watch(home: Home): Promise<string> {
  const config = readConfig(home.env);
  for (; ; await sleep(POLL_MS)) {
    const connection = await findHub(config);
    if (connection) return withHub(config, killHalfway, connection);
  }
}

const home = await Home.create();
try {
  const { entry } = home;
  home.entry = join(process.env.MEMORA_RELEASE!, 'dist/bridge/memora.js');
  const filler = await home.agent();
  await create(filler, MEMORIES);
  if (!values.unembedded) await filler.settle();
  const before = await filler.call('memory_stats', {});
  await home.stop();

  home.entry = entry;
  const start = performance.now();
  const agent = await home.agent();
  const [waits, kill] = await Promise.all([searchUntilServed(agent), watch(home)]);
  show(`Upgrade to the first hit, at ${MEMORIES} memories`, seconds(performance.now() - start));
  show('The kill, whose restart is counted in that', kill);
  show('Calls that were told the progress', waits.length - 1);
  show('The longest wait for any reply', seconds(Math.max(...waits)));
  const { total_memories, pending } = await agent.call('memory_stats', {});
  show('Memories afterwards', total_memories);
  show('Those not embedded, before and afterwards', `${before.pending}, ${pending}`);
  const { status } = await agent.call('memory_verify_integrity', {});
  show('The tables, checked against the log', status);
  if (total_memories !== MEMORIES || status !== 'ok') process.exitCode = 1;
} finally {
  await home.remove();
}
