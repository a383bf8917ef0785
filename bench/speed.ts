/** Searches, writes and absorbs as the store grows, beside the peers if asked. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { readIfThere } from '../bridge/files';
import { chart } from './chart';
import { fill, naturalNotes, newFact, note, search } from './corpus';
import { Home, type Agent, type Env } from './home';
import { measurePeer, PEERS, type Figures } from './peers';
import { report, summarise, timed } from './report';

const { values: options } = parseArgs({
  options: {
    sizes: { type: 'string', default: '1000,10000,100000' },
    peers: { type: 'boolean', default: false },
    /** Where to write the comparison with the peers, as SVG. */
    chart: { type: 'string' },
    /** A home that is kept, so that a later run need not fill it again. */
    home: { type: 'string' },
    embedder: { type: 'string' },
  },
});
const sizes = options.sizes.split(',').map(Number);
if (!sizes.every((size, index) => Number.isInteger(size) && size > (sizes[index - 1] ?? 0)))
  throw new Error('--sizes takes rising numbers of memories, such as 1000,10000.');

const COMPARED_AT = sizes.findLast((size) => size <= 10_000) ?? sizes[0]!;
const RUNS = 100;
const STARTS = 5;

/** A browser's storage belongs to one port, so a kept home stays on its own. */
function keptHome(dir: string): Env {
  const port = readIfThere(join(dir, 'browser.port'))?.trim();
  return { MEMORA_HOME: dir, ...(port && { MEMORA_PORT: port }) };
}

const home = await Home.create(options.home ? keptHome(options.home) : {});
let absorbed = 0;

const absorb = (agent: Agent, length: number): Promise<number> =>
  timed(() =>
    agent.call('memory_absorb', {
      facts: Array.from({ length }, () => newFact(absorbed++)),
    }),
  );

/** Another agent searches a few times a second. */
async function searchDuring(name: string, work: Promise<unknown>): Promise<void> {
  const reader = await home.agent();
  const state = { working: true };
  const done = work.finally(() => (state.working = false));
  const times: number[] = [];
  for (; state.working; await sleep(100)) times.push(await timed(() => search(reader)));
  await Promise.all([done, reader.close()]);
  summarise(`Search during ${name}`, times);
}

async function measureStarts(): Promise<number> {
  const start = await report('Process start to tools/list', STARTS, async () => {
    await home.stop();
    const time = await timed(async () => (await home.agent()).client.listTools());
    await sleep(1_000);
    return time;
  });
  await report('First search, from nothing running', STARTS, async () => {
    await home.stop();
    return timed(async () => search(await home.agent()));
  });
  return start.median;
}

async function measureAbsorbs(agent: Agent): Promise<void> {
  await report('First absorb, which loads the judge', 1, () => absorb(agent, 1));
  await report('Absorb one fact', 40, () => absorb(agent, 1));
  await report('Absorb 20 facts', 3, () => absorb(agent, 20));
}

/** Among 500 notes of their own histories, so that the judge has long and near texts to read. */
async function measureNotes(agent: Agent): Promise<void> {
  for (let from = 0; from < naturalNotes.earlier.length; from += 100) {
    const entries = naturalNotes.earlier.slice(from, from + 100).map((content) => ({ content }));
    await agent.call('memory_create_batch', { entries });
  }
  await agent.settle();
  const absorbNote = (text: string): Promise<number> =>
    timed(() => agent.call('memory_absorb', { facts: [text] }, { timeout: 600_000 }));
  await report('Absorb a note of 45 words', 40, () => absorbNote(naturalNotes.later(absorbed++)));
  await report('Absorb 5,000 characters', 1, () => absorbNote(naturalNotes.long(5_000, 0)));
  const longest = report('Absorb 50,000 characters', 1, () =>
    absorbNote(naturalNotes.long(50_000, 1)),
  );
  await searchDuring('that absorb', longest);
}

let loaded = { memories: 0, ms: 0 };

async function measure(size: number): Promise<Figures> {
  console.log(`\nMemora, ${size} memories`);
  const filler = await home.agent();
  await filler.settle();
  let added = 0;
  const ms = await timed(async () => (added = await fill(filler, size)));
  loaded = { memories: loaded.memories + added, ms: loaded.ms + ms };
  if (added > 0)
    console.log(`Loading, until embedded: ${((1_000 * added) / ms).toFixed(0)} a second`);

  const start = await measureStarts();
  const agent = await home.agent();
  const searched = await report('Hybrid search', RUNS, () => timed(() => search(agent)));
  let { total_memories: held } = await agent.call('memory_stats', {});
  const write = (): Promise<number> =>
    timed(() => agent.call('memory_create', { content: note(held++) }));
  const written = await report('One durable write, embedded', RUNS, write);
  await report('Hybrid search just after a write', 20, () =>
    write().then(() => timed(() => search(agent))),
  );
  await measureAbsorbs(agent);
  if (size === COMPARED_AT) {
    await searchDuring('an absorb of 50 facts', absorb(agent, 50));
    await searchDuring('an import of 1,000 notes', fill(agent, held + 1_000));
    await measureNotes(agent);
  }
  const load = loaded.ms / loaded.memories;
  return { search: searched.median, write: written.median, load, start };
}

const compared = new Map<string, Figures>();
try {
  if (options.embedder) await home.configure('embedder', options.embedder);
  for (const size of sizes) {
    const figures = await measure(size);
    if (size === COMPARED_AT) compared.set('Memora', figures);
  }
} finally {
  await home.remove();
}
for (const peer of options.peers ? PEERS : [])
  compared.set(peer.name, await measurePeer(peer, COMPARED_AT, RUNS));
if (options.chart) writeFileSync(options.chart, chart(compared, COMPARED_AT));
