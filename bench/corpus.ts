/** Notes and questions for the benchmarks: the English part of the judge's model-written data. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../src/lib/shared/limits';
import { readHistoryFile, readNotesFile, readPairFile } from './eval/training-files';
import type { Agent } from './home';
import { seeded } from './random';

const DATA = 'training/data';
const TEAMS = 'Atlas Borealis Cobalt Dune Ember Fjord Granite Harbor Iris Juniper'.split(' ');
/** Of each history, so many last facts are never stored, so that they can be absorbed. */
const HELD_BACK = 4;

function english(folder: string): string[] {
  return readdirSync(join(DATA, folder))
    .map((name) => join(DATA, folder, name))
    .filter((path) => path.endsWith('.txt') && readFileSync(path, 'utf8').startsWith('# lang: en'));
}

function shuffled<T>(items: Iterable<T>): T[] {
  const random = seeded(1);
  return [...new Set(items)]
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

const histories = english('histories').map(readHistoryFile);
const facts = (from: number, to?: number): string[] =>
  histories.flatMap(({ facts }) => facts.slice(from, to).map(({ text }) => text));
const notes = shuffled([
  ...facts(0, -HELD_BACK),
  ...english('pairs').flatMap((path) => readPairFile(path).flatMap((p) => [p.stored, p.fact])),
]);

/** Once the texts run out, they come again under a team's name. */
function cycling(texts: string[]): (index: number) => string {
  return (index) => {
    const round = Math.floor(index / texts.length);
    const text = texts[index % texts.length]!;
    if (round === 0) return text;
    return `${TEAMS[round % TEAMS.length]}${Math.floor(round / TEAMS.length) || ''}: ${text}`;
  };
}

export const note = cycling(notes);
export const question = cycling(
  shuffled(histories.flatMap(({ questions }) => questions.map(({ query }) => query))),
);
export const newFact = cycling(shuffled(facts(-HELD_BACK)));

const logs = english('notes').map((path) => readNotesFile(path).notes.map(({ text }) => text));
const isTypical = (text: string): boolean => Math.abs(text.split(/\s+/).length - 45) <= 3;

/** Histories as agents write them: what is stored first, and later notes of about 45 words. */
export const naturalNotes = {
  earlier: logs.slice(0, 10).flatMap((log) => log.slice(0, 50)),
  later: cycling(shuffled(logs.slice(0, 10).flatMap((log) => log.slice(50).filter(isTypical)))),
  long: (chars: number, skip: number): string =>
    logs
      .slice(10 + skip)
      .flat()
      .join('\n\n')
      .slice(0, chars),
};

/** Writes memories until there are `size`, and gives how many that took. */
export async function create(agent: Agent, size: number): Promise<number> {
  const { total_memories: held } = await agent.call('memory_stats', {});
  for (let from = held; from < size; from += LIMITS.entriesPerBatch) {
    const length = Math.min(LIMITS.entriesPerBatch, size - from);
    const entries = Array.from({ length }, (_, index) => ({ content: note(from + index) }));
    await agent.call('memory_create_batch', { entries });
  }
  return Math.max(0, size - held);
}

/** The same, and waits until all are embedded. */
export async function fill(agent: Agent, size: number): Promise<number> {
  const added = await create(agent, size);
  await agent.settle();
  return added;
}

let asked = 0;

/** A hybrid search that has not been made before. */
export async function search(agent: Agent): Promise<void> {
  const { count, warning } = await agent.call('memory_hybrid_search', { query: question(asked++) });
  if (count === 0 || warning?.includes('Keyword search only'))
    throw new Error(warning ?? 'The search found nothing.');
}
