/** Memory and idle CPU of the hub with its headless browser. It reads /proc, so it needs Linux. */
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fill, newFact, search } from './corpus';
import { Home } from './home';

const [MEMORIES = 10_000, CALLS = 10_000] = process.argv.slice(2).map(Number);
const IDLE_SECONDS = 60;
const TICKS_PER_SECOND = 100;

function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    // It has ended meanwhile.
    return '';
  }
}

/** The fields of `stat` after the name: the parent is the second, the CPU times follow later. */
const statOf = (pid: number): number[] =>
  procFile(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ')
    .map(Number);

function family(root: number): number[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean);
  const parents = new Map(all.map((pid) => [pid, statOf(pid)[1]]));
  const below = (pid: number): number[] => [
    pid,
    ...all.filter((child) => parents.get(child) === pid).flatMap(below),
  ];
  return below(root);
}

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
const megabytes = (pids: number[]): number =>
  sum(pids.map((pid) => Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0))) /
  1_024;
const ticks = (pids: number[]): number => sum(pids.flatMap((pid) => statOf(pid).slice(11, 13)));
const show = (name: string, value: number, unit = 'MB'): void =>
  console.log(`${name.padEnd(52)} ${value.toFixed(unit === 'MB' ? 0 : 2).padStart(6)} ${unit}`);

const home = await Home.create();
try {
  const filler = await home.agent();
  await fill(filler, MEMORIES);
  // The first absorb of a profile also makes the judge's weights.
  await filler.call('memory_absorb', { facts: [newFact(0)] });
  await home.stop();

  const agent = await home.agent();
  const searches = async (count: number): Promise<void> => {
    for (let done = 0; done < count; done++) await search(agent);
  };
  await searches(200);
  const hub = (await home.status()).hub!.pid;
  const measure = (name: string): void => show(name, megabytes(family(hub)));
  measure(`Searching ${MEMORIES} memories`);
  await searches(CALLS);
  measure(`After ${CALLS} more searches`);

  const others = await Promise.all([home.agent(), home.agent(), home.agent()]);
  for (const other of others) await search(other);
  show('Each further agent', megabytes(others.map(({ pid }) => pid)) / others.length);
  await Promise.all(others.map((other) => other.close()));

  await agent.call('memory_absorb', {
    facts: Array.from({ length: 20 }, (_, n) => newFact(n + 1)),
  });
  measure('With the judge loaded');
  const judgeIsLoaded = async (): Promise<boolean> =>
    (await agent.call('memory_stats', {})).models.some((m) => m.role === 'judge' && m.loaded);
  while (await judgeIsLoaded()) await sleep(15_000);
  await sleep(10_000);
  measure('After the judge has been idle');

  const before = ticks([agent.pid, ...family(hub)]);
  await sleep(1_000 * IDLE_SECONDS);
  const used = (ticks([agent.pid, ...family(hub)]) - before) / TICKS_PER_SECOND;
  show('Idle CPU, of one core', (100 * used) / IDLE_SECONDS, '%');
} finally {
  await home.remove();
}
