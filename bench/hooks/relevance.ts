/** What the prompt hook says to the queries of a file, among the memories that `npm run eval` searches for it. */
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readRecords } from '../eval/data';
import { percentages, storeAll } from '../eval/retrieval';
import type { Home } from '../home';
import { contextOf, runHook } from './run';

interface Prompt {
  text: string;
  group?: string;
  /** Any of these texts answers it. */
  answers: string[];
}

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

/** In a new conversation without a briefing, so that nothing counts as shown. */
async function recalled(home: Home, prompt: string): Promise<number[]> {
  for (let tries = 1; ; tries++) {
    const event = { hook_event_name: 'UserPromptSubmit', session_id: randomUUID(), prompt };
    const ran = await runHook(home, event, { MEMORA_HOOKS: 'recall' });
    // A hook that gave up is silent too, and must not pass for one that found nothing.
    if (!ran.stderr) return [...contextOf(ran).matchAll(/^- #(\d+)/gm)].map(([, id]) => Number(id));
    if (tries === TRIES) throw new Error(ran.stderr);
  }
}

export async function measureRelevance(home: Home, file: string): Promise<void> {
  const { texts, prompts } = fromFile(file);
  const agent = await home.agent();
  const ids = await storeAll(agent, 'demo', texts);

  const found = [];
  for (const { text, group, answers } of prompts) {
    const shown = await recalled(home, text);
    const hit = answers.some((answer) => shown.includes(ids[texts.indexOf(answer)]!));
    found.push({ group, value: Number(hit), lines: shown.length });
  }
  const silent = [];
  for (const { group, line } of readGrouped('unrelated.txt'))
    silent.push({ group, value: Number((await recalled(home, line)).length === 0) });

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
}
