/** What anchors and drift cost in a large repository: `npm run bench -- repository [FILES] [NOTES]`. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../src/lib/shared/limits';
import { Home, type Agent } from './home';
import { runWith } from './hooks/run';
import { summarise, timed } from './report';

const [FILES, NOTES] = [Number(process.argv[2] ?? 50_000), Number(process.argv[3] ?? 10_000)];
if (!(NOTES >= 100 && FILES >= NOTES + 300))
  throw new Error('Give at least 100 notes, and 300 more files than notes.');
const RUNS = 100;
const RULES = 90;
const THINGS = 'uploads invoices tokens events orders webhooks carts'.split(' ');

const pathOf = (n: number): string => `src/area${n % 50}/part${n % 997}/worker${n}.ts`;
const thingOf = (n: number): string => THINGS[n % THINGS.length]!;
const noteOn = (n: number): string =>
  `handleJob${n} in ${pathOf(n)} retries ${thingOf(n)} up to LIMIT_${n} times.`;

function codeOf(n: number, limit = 3): string {
  const steps = Array.from({ length: 30 }, (_, step) => `  await run(job, ${n}, ${step});\n`);
  return `export const LIMIT_${n} = ${limit};\n\nexport async function handleJob${n}(job) {\n${steps.join('')}}\n`;
}

const home = await Home.create();
const root = join(home.root, 'large');
const git = (...args: string[]): unknown =>
  execFileSync(
    'git',
    ['-c', 'user.name=b', '-c', 'user.email=b@example.com', '-c', 'gc.auto=0', ...args],
    {
      cwd: root,
      stdio: 'ignore',
    },
  );

/** The same calls from inside the checkout and from outside, in turns. Gives the medians' difference. */
async function compare(
  name: string,
  agents: Record<'inside' | 'outside', Agent>,
  call: (agent: Agent, run: number) => Promise<unknown>,
  { runs = RUNS, restMs = 0 } = {},
): Promise<void> {
  const times = { inside: [] as number[], outside: [] as number[] };
  for (let run = 0; run < runs; run++) {
    times.outside.push(await timed(() => call(agents.outside, run)));
    times.inside.push(await timed(() => call(agents.inside, RUNS + run)));
    await sleep(restMs);
  }
  const without = summarise(`${name}, outside the checkout`, times.outside).median;
  const added = summarise(`${name}, inside`, times.inside).median - without;
  console.log(`${`${name}, added`.padEnd(52)} median ${added.toFixed(1).padStart(6)} ms`);
}

try {
  for (let n = 0; n < FILES; n++) {
    mkdirSync(dirname(join(root, pathOf(n))), { recursive: true });
    writeFileSync(join(root, pathOf(n)), codeOf(n));
  }
  const rules = Array.from({ length: RULES }, (_, n) => `- ${noteOn(n)}\n`);
  writeFileSync(join(root, 'AGENTS.md'), rules.join(''));
  git('init', '-b', 'main');
  git('add', '.');
  git('commit', '-m', 'All files');

  const agents = { inside: await home.agent({}, root), outside: await home.agent() };
  for (let start = 0; start < NOTES; start += LIMITS.entriesPerBatch) {
    const length = Math.min(LIMITS.entriesPerBatch, NOTES - start);
    const entries = Array.from({ length }, (_, n) => ({ content: noteOn(start + n) }));
    await agents.inside.call('memory_create_batch', { entries });
  }
  await agents.inside.settle();
  console.log(
    `${FILES} files, and ${NOTES} notes that each name one of them and two of its symbols, as do ${RULES} rules`,
  );

  // One note in ten drifts, half of them in a commit.
  for (let n = 0; n < NOTES; n += 10) {
    const path = join(root, pathOf(n));
    if (n % 30 === 0) rmSync(path);
    else if (n % 30 === 10) renameSync(path, path.replace('worker', 'runner'));
    else writeFileSync(path, codeOf(n, 5));
    if (n !== 10 * Math.floor(NOTES / 20)) continue;
    git('add', '-A');
    git('commit', '-m', 'Some changes');
  }

  let drifted = 0;
  const search = async (agent: Agent, run: number): Promise<void> => {
    const query = `how often does job ${(run * 37) % NOTES} retry ${thingOf(run)}`;
    const { results } = await agent.call('memory_hybrid_search', { query });
    drifted += results.filter(({ memory }) => memory.drift).length;
  };
  for (let run = 0; run < 10; run++) await search(agents.inside, 2 * RUNS + run);
  await compare('Search', agents, search);
  console.log(`${'Hits that showed drift'.padEnd(52)} ${drifted}`);

  const check = [process.execPath, home.entry, 'check', '--json'];
  const checks: number[] = [];
  while (checks.length < 3) {
    const start = performance.now();
    const { stdout } = await runWith(check, { env: home.env, cwd: root });
    checks.push(performance.now() - start);
    const { total } = JSON.parse(stdout) as { total: number };
    // Two in three changes take away what a rule names.
    const due = Math.ceil(NOTES / 10) + (2 * RULES) / 30;
    if (total !== due) throw new Error(`The check has ${total} findings, not ${due}.`);
  }
  summarise('memora check', checks);

  await compare('Write with a path', agents, (agent, run) =>
    agent.call('memory_create', { content: noteOn(NOTES + run) }),
  );
  // The search of all files that follows each of these must not count against the next write.
  await compare(
    'Write with a symbol alone',
    agents,
    (agent, run) => agent.call('memory_create', { content: `LIMIT_${FILES - 1 - run} is enough.` }),
    { runs: 15, restMs: FILES / 20 },
  );
} finally {
  await home.remove();
}
