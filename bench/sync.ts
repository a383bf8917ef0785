/**
 * Sync over the real Worker on loopback, each device a home with its own headless browser:
 * `npm run bench -- sync [MEMORIES] [WRITES]`.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { Cloud } from './cloud';
import { fill, newFact, search } from './corpus';
import type { Counts } from './counting-worker';
import { Home, type Agent } from './home';
import { report, summarise, timed } from './report';

const [MEMORIES = 10_000, WRITES = 30] = process.argv.slice(2).map(Number);
if (!(Number.isInteger(MEMORIES) && Number.isInteger(WRITES) && MEMORIES > 0 && WRITES > 0))
  throw new Error('Give a number of memories, and a number of writes.');

const WRITES_A_DAY = 500;
const DAY_MS = 86_400_000;
const FREE_PLAN = { requests: 100_000, rowsRead: 5_000_000, rowsWritten: 100_000 };
const NAMES = { requests: 'requests', rowsRead: 'D1 rows read', rowsWritten: 'D1 rows written' };

const cloud = await Cloud.start({ entry: 'bench/counting-worker.ts' });
const homes: Home[] = [];

async function run(home: Home, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await home.run(args, { MEMORA_SYNC_TOKEN: cloud.token });
  if (code !== 0) throw new Error(stderr);
  return stdout.trim();
}

async function newHome(): Promise<Home> {
  homes.push(await Home.create());
  return homes.at(-1)!;
}

const read = async (): Promise<Counts> => (await fetch(`${cloud.url}/counts`)).json();

/** Until each of the three idle devices has made one request. */
async function oneWatchEach(): Promise<void> {
  const { requests } = await read();
  while ((await read()).requests < requests + 3) await sleep(250);
}

async function cost(work: () => Promise<unknown>): Promise<Counts> {
  const before = await read();
  await work();
  const after = await read();
  for (const key of Object.keys(after) as (keyof Counts)[]) after[key] -= before[key];
  return after;
}

async function untilShown(agent: Agent, tag: string): Promise<void> {
  while ((await agent.call('memory_list', { tags_any: [tag], limit: 1 })).count === 0)
    await sleep(50);
}

try {
  const first = await newHome();
  const agents = [await first.agent()];
  await fill(agents[0]!, MEMORIES);
  await run(first, 'sync', 'setup', '--worker', cloud.url);
  const code = await run(first, 'sync', 'invite');

  await report(`a new device with ${MEMORIES} memories, searchable (target 15000)`, 2, async () => {
    const home = await newHome();
    const time = await timed(async () => {
      await run(home, 'sync', 'join', code);
      agents.push(await home.agent());
      await search(agents.at(-1)!);
    });
    const { total_memories, pending } = await agents.at(-1)!.call('memory_stats', {});
    if (total_memories !== MEMORIES || pending > 0)
      throw new Error(`It holds ${total_memories} memories, with ${pending} still to embed.`);
    return time;
  });

  const delays: number[] = [];
  const busy = await cost(async () => {
    for (let turn = 0; turn < WRITES; turn++) {
      const [writer, ...others] = [0, 1, 2].map((step) => agents[(turn + step) % 3]!);
      const tag = `turn-${turn}`;
      await writer!.call('memory_create', { content: newFact(turn), tags: [tag] });
      delays.push(
        ...(await Promise.all(others.map((agent) => timed(() => untilShown(agent, tag))))),
      );
      // Writes this far apart are never uploaded together, and meet the watches at any point.
      await sleep(2_000 + 2_000 * Math.random());
    }
  });
  summarise('a write, visible on another device (target 3000)', delays);

  // A whole period is counted, from one renewal of the watches to the next.
  await oneWatchEach();
  let idleMs = 0;
  const idle = await cost(async () => (idleMs = await timed(oneWatchEach)));
  console.log(
    `\nA day with ${WRITES_A_DAY} writes on three devices that never sleep, from ${WRITES} writes and an idle minute:`,
  );
  for (const key of Object.keys(NAMES) as (keyof Counts)[]) {
    const day = Math.round((busy[key] * WRITES_A_DAY) / WRITES + (idle[key] * DAY_MS) / idleMs);
    const share = ((100 * day) / FREE_PLAN[key]).toFixed(1);
    console.log(
      `${NAMES[key].padEnd(18)} ${String(day).padStart(8)}   ${share}% of the free plan (target 10)`,
    );
  }
} finally {
  for (const home of homes) await home.remove();
  await cloud.stop();
}
