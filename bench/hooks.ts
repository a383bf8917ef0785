/**
 * The hooks as whole processes, in a git checkout: `npm run bench -- hooks [MEMORIES]`. With a
 * `recall-X.jsonl` in place of the number, it measures what the prompt hook says instead.
 */
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fill, newFact, question } from './corpus';
import { Home } from './home';
import { measureRelevance } from './hooks/relevance';
import { runHook, runWith } from './hooks/run';
import { report, summarise, timed } from './report';

const RUNS = 21;
const FILES = 500;
const PLAN_STEPS = 8;

const [argument = '10000'] = process.argv.slice(2);
const home = await Home.create();
const cwd = join(home.root, 'shop');
const pathOf = (n: number): string => `src/worker${n}.ts`;

const tool = (tool_name: string, tool_input: object): object => ({
  hook_event_name: 'PreToolUse',
  tool_name,
  tool_input,
});
const START = { hook_event_name: 'SessionStart', source: 'startup' };

/** Each run has a text of its own, so that none is answered from a cache. */
const EVENTS: Record<string, (run: number) => object> = {
  'a file without notes is read (target 80)': (run) =>
    tool('Read', { file_path: pathOf(100 + run) }),
  'the same is edited (target 80)': (run) =>
    tool('Edit', {
      file_path: pathOf(100 + run),
      old_string: 'return jobs;',
      new_string: `const ready${run} = jobs.filter((job) => job.attempts < ${run});\nreturn ready${run};`,
    }),
  'a command fails with a new error (target 80)': (run) => ({
    hook_event_name: 'PostToolUseFailure',
    tool_name: 'Bash',
    tool_input: { command: 'npx tsc' },
    error: `Exit code 2\n${pathOf(100 + run)}(3,7): error TS2304: Cannot find name 'ready${run}'.`,
  }),
  'Codex is about to run a command (target 80)': (run) => tool('Bash', { command: `ls ${run}` }),
  'a file with a note is read': (run) => ({
    ...tool('Read', { file_path: pathOf(run) }),
    session_id: randomUUID(),
  }),
  'a prompt (target 250)': (run) => ({
    hook_event_name: 'UserPromptSubmit',
    prompt: question(run),
  }),
  [`a plan of ${PLAN_STEPS} steps (target 1500)`]: (run) => {
    const steps = Array.from({ length: PLAN_STEPS }, (_, at) => newFact(run * PLAN_STEPS + at));
    const plan = steps.map((step, at) => `${at + 1}. ${step}`).join('\n');
    return { ...tool('ExitPlanMode', { plan }), session_id: randomUUID() };
  },
  'the briefing': () => ({ ...START, session_id: randomUUID() }),
};

// Node reads these certificates at its start, whatever it then runs.
const env = { NODE_EXTRA_CA_CERTS: undefined };

async function run(event: object): Promise<{ ms: number; spoke: boolean }> {
  const started = performance.now();
  const { stdout, stderr } = await runHook(home, { cwd, ...event }, env);
  // A hook that gave up must not pass for a quick one.
  if (stderr) throw new Error(stderr);
  return { ms: performance.now() - started, spoke: stdout !== '' };
}

async function prepare(size: number): Promise<void> {
  mkdirSync(join(cwd, 'src'), { recursive: true });
  for (let n = 0; n < FILES; n++)
    writeFileSync(join(cwd, pathOf(n)), `export function pick${n}(jobs) {\n  return jobs;\n}\n`);
  const identity = ['-c', 'user.name=b', '-c', 'user.email=b@example.com'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'first']])
    execFileSync('git', [...identity, ...args], { cwd, stdio: 'ignore' });
  const entries = Array.from({ length: RUNS + 1 }, (_, n) => ({
    content: `${pathOf(n)} must keep the order of its jobs, since queue ${n} replays them.`,
  }));
  await (await home.agent({}, cwd)).call('memory_create_batch', { entries });
  await fill(await home.agent(), size);
}

async function measureSpeed(size: number): Promise<void> {
  await prepare(size);
  console.log(`${size} memories`);
  const node = [process.execPath, '--eval', ''];
  await report('Node alone', RUNS, () =>
    timed(() => runWith(node, { env: { ...home.env, ...env }, cwd })),
  );
  await run(START);
  for (const [name, eventOf] of Object.entries(EVENTS)) {
    const first = await run(eventOf(RUNS));
    const runs = [];
    while (runs.length < RUNS) runs.push(await run(eventOf(runs.length)));
    summarise(
      name,
      runs.map(({ ms }) => ms),
    );
    const spoke = runs.filter(({ spoke }) => spoke).length;
    console.log(`  spoke in ${spoke} of ${RUNS}; the first run took ${first.ms.toFixed(0)} ms`);
  }
  await report('the briefing, nothing running (deadline 10000)', 3, async () => {
    await home.stop();
    return (await run(START)).ms;
  });
}

try {
  await (Number(argument) ? measureSpeed(Number(argument)) : measureRelevance(home, argument));
} finally {
  await home.remove();
}
