/** Reads the project's own data, in the formats of `training/data/README.md`. */
import { readFileSync } from 'node:fs';
import type { Label } from '../../src/lib/model/ports';
import type { Notes } from './notes';
import type { LabelledPair } from './pairs';
import type { Story } from './story';

const linesOf = (path: string): string[] => readFileSync(path, 'utf8').split(/\r?\n/);
const unescape = (text: string): string => text.replaceAll('\\n', '\n');

export function readPairFile(path: string): LabelledPair[] {
  let stored = '';
  return linesOf(path).flatMap((line) => {
    const [, key, text] = /^(\w+): (.+)/.exec(line) ?? [];
    if (key === 'S') stored = unescape(text!);
    return key && key !== 'S' ? [{ stored, fact: unescape(text!), label: key as Label }] : [];
  });
}

export function readHistoryFile(path: string): Story {
  const story: Story = { facts: [], questions: [] };
  const ids = (list = ''): string[] => list.match(/\d+/g) ?? [];
  for (const line of linesOf(path)) {
    const [, id, label, of, text] = /^(\d+) \| (\w+) \| (\S+) \| (.+)/.exec(line) ?? [];
    if (id) story.facts.push({ id, label: label as Label, of, text: unescape(text!) });
    const [, query, current, stale] = /^\? (.+?) \| ([^|]*)(?:\|(.*))?$/.exec(line) ?? [];
    if (query) story.questions.push({ query, current: ids(current), stale: ids(stale) });
  }
  return story;
}

export function readNotesFile(path: string): Notes {
  const { notes, questions }: Notes = { notes: [], questions: [] };
  for (const line of linesOf(path).map((row) => unescape(row.trim()))) {
    const [, text] = /^\d+ \w+ \| (.+)/s.exec(line) ?? [];
    if (text) notes.push({ text });
    if (line.startsWith('? ')) questions.push({ query: line.slice(2), current: [], stale: [] });
    const [, kind, span] = /^(current|stale) \d+: (.+)/s.exec(line) ?? [];
    if (span) questions.at(-1)![kind as 'current' | 'stale'].push(span);
  }
  return { notes, questions };
}
