/**
 * The hooks as whole processes: `npm run bench -- hooks [recall-X.jsonl]`. With a file of queries, the
 * memories are those that `npm run eval` searches for it. Without one they are three project histories,
 * asked with prompts on which the gate was chosen.
 */
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readRecords } from './eval/data';
import { percentages, storeAll } from './eval/retrieval';
import { readHistoryFile } from './eval/training-files';
import { Home } from './home';
import { contextOf, runHook } from './hooks/run';
import { report } from './report';

interface Prompt {
  text: string;
  group?: string;
  /** Any of these texts answers it. */
  answers: string[];
}

const RUNS = 21;
const TRIES = 5;

/** The lines of a file in `bench/hooks`, each with the `# heading` above it. */
function readGrouped(name: string): { group: string; line: string }[] {
  const [, ...groups] = readFileSync(join('bench/hooks', name), 'utf8').split(/^# /m);
  return groups.flatMap((text) => {
    const [group, ...lines] = text.trim().split(/\r?\n/);
    return lines.map((line) => ({ group: group!, line }));
  });
}

function fromFile(path: string): { texts: string[]; prompts: Prompt[] } {
  const rows = readRecords<{ query: string; stored: string; kind?: string }>(path);
  const pairs = join(dirname(path), basename(path).replace(/^recall-/, 'absorb-'));
  const others = existsSync(pairs) ? readRecords<{ stored: string }>(pairs) : [];
  return {
    texts: [...new Set([...others, ...rows].map(({ stored }) => stored))],
    prompts: rows.map(({ query, stored, kind }) => ({
      text: query,
      group: kind,
      answers: [stored],
    })),
  };
}

function fromHistories(): { texts: string[]; prompts: Prompt[] } {
  const tasks = readGrouped('tasks.txt');
  const parts = [...new Set(tasks.map(({ group }) => group))].map((name) => {
    const { facts } = readHistoryFile(`training/data/histories/${name}.txt`);
    const replaced = facts.filter(({ label }) => label === 'update').map(({ of }) => of);
    const current = facts.filter(
      ({ id, label }) => label !== 'duplicate' && !replaced.includes(id),
    );
    const prompts = tasks
      .filter(({ group }) => group === name)
      .map(({ line }): Prompt => {
        const [ids, text] = line.split(' | ') as [string, string];
        const answers = current.filter(({ id }) => ids.split(' ').includes(String(id)));
        return { text, answers: answers.map((fact) => fact.text) };
      });
    return { texts: current.map(({ text }) => text), prompts };
  });
  return {
    texts: parts.flatMap(({ texts }) => texts),
    prompts: parts.flatMap(({ prompts }) => prompts),
  };
}

const [file] = process.argv.slice(2);
const { texts, prompts } = file ? fromFile(file) : fromHistories();
const home = await Home.create();

/** In a new conversation without a briefing, so that nothing counts as shown. */
async function recalled(prompt: string): Promise<number[]> {
  for (let tries = 1; ; tries++) {
    const event = { hook_event_name: 'UserPromptSubmit', session_id: randomUUID(), prompt };
    const ran = await runHook(home, event, { MEMORA_HOOKS: 'recall' });
    // A hook that gave up is silent too, and must not pass for one that found nothing.
    if (!ran.stderr) return [...contextOf(ran).matchAll(/^- #(\d+)/gm)].map(([, id]) => Number(id));
    if (tries === TRIES) throw new Error(ran.stderr);
  }
}

async function time(event: object): Promise<number> {
  const started = performance.now();
  const { stderr } = await runHook(home, event);
  if (stderr) console.error(stderr.trim());
  return performance.now() - started;
}

try {
  const agent = await home.agent();
  const ids = await storeAll(agent, 'demo', texts);

  const found = [];
  for (const { text, group, answers } of prompts) {
    const shown = await recalled(text);
    const hit = answers.some((answer) => shown.includes(ids[texts.indexOf(answer)]!));
    found.push({ group, value: Number(hit), lines: shown.length });
  }
  const silent = [];
  for (const { group, line } of readGrouped('unrelated.txt'))
    silent.push({ group, value: Number((await recalled(line)).length === 0) });

  console.log(
    `${texts.length} memories, ${found.length} related and ${silent.length} unrelated prompts`,
  );
  const figures = {
    ...percentages('answer included (target 80)', found),
    ...percentages('silent (target 90)', silent),
    'memories for a related prompt': (
      found.reduce((sum, { lines }) => sum + lines, 0) / found.length
    ).toFixed(1),
  };
  for (const [name, value] of Object.entries(figures)) console.log(`  ${name.padEnd(52)} ${value}`);

  const start = { hook_event_name: 'SessionStart', source: 'startup' };
  await report('briefing, warm', RUNS, () => time(start));
  let turn = 0;
  await report('prompt, warm (target 250)', RUNS, () =>
    time({ hook_event_name: 'UserPromptSubmit', prompt: prompts[turn++ % prompts.length]!.text }),
  );
  await report('briefing, nothing running (deadline 10000)', 3, async () => {
    await home.stop();
    return time(start);
  });
} finally {
  await home.remove();
}
