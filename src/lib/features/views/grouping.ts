/**
 * Splits more memories than a graph can show into groups that can be named: by project, then by the
 * tags and words that they share, and failing that by age. It needs no vectors, so it works at once.
 */
import { eng } from 'stopword';
import { formatTime } from '../../shared/time';
import { phrase } from '../../store/queries/words';
import type { Outline } from '../../store/rows';
import type { Store } from '../../store/store';

export interface Group {
  key: string;
  label: string;
  has(member: Outline): boolean;
}

const SAMPLE = 1_000;
const SAMPLE_CHARS = 300;
const GROUP_SIZE = 60;
const MAX_GROUPS = 24;
/** A term must set some memories apart: more than a few, and not most. */
const [MIN_SHARE, MAX_SHARE] = [0.015, 0.6];
const MIN_COVER = 0.25;
const NAME_WEIGHT = 3;
const STOP_WORDS = new Set(eng);
const REST: Group = { key: 'rest', label: 'Other', has: () => true };

/** A memory belongs to the first group that has it, and the last has all. `basis` is by number. */
export function groupsFor(store: Store, basis: Outline[]): Group[] {
  const wanted = Math.max(4, Math.min(MAX_GROUPS, Math.ceil(basis.length / GROUP_SIZE)));
  const projects = [...new Set(basis.map(({ project }) => project))];
  if (projects.length > 1) {
    const groups = projects.map((name): Group => ({
      key: `p:${name}`,
      label: name,
      has: ({ project }) => project === name,
    }));
    return [...groups, REST];
  }

  const step = Math.ceil(basis.length / SAMPLE);
  const sample = basis.filter((_, index) => index % step === 0);
  const outside = (groups: Group[]): Outline[] =>
    sample.filter((member) => !groups.some((group) => group.has(member)));
  const tags = sample.map((member) => new Map(member.tags.map((tag) => [tag, 1])));
  const splits = (group: Group): boolean => !basis.every(group.has);
  const groups = byTags(store, cover(tags, sample.length, wanted)).filter(splits);
  const untagged = outside(groups);
  if (groups.length < wanted && (untagged.length * basis.length) / sample.length > GROUP_SIZE)
    groups.push(...byWords(store, untagged, sample.length, wanted - groups.length).filter(splits));
  const covered = 1 - outside(groups).length / sample.length;
  return covered >= MIN_COVER ? [...groups, REST] : byAge(basis, wanted);
}

/** Greedily, the terms that cover most of the sets. Each set gives its terms their weights. */
function cover(sets: Map<string, number>[], total: number, limit: number): string[] {
  const chosen: string[] = [];
  const common = new Set<string>();
  for (let left = sets; chosen.length < limit;) {
    const tally = new Map<string, { count: number; score: number }>();
    for (const set of left) {
      for (const [term, weight] of set) {
        const { count, score } = tally.get(term) ?? { count: 0, score: 0 };
        tally.set(term, { count: count + 1, score: score + weight });
      }
    }
    let best = { term: '', score: 0 };
    for (const [term, { count, score }] of tally) {
      if (count > MAX_SHARE * sets.length) common.add(term);
      if (!common.has(term) && count >= Math.max(3, MIN_SHARE * total) && score > best.score)
        best = { term, score };
    }
    if (best.score === 0) break;
    chosen.push(best.term);
    left = left.filter((set) => !set.has(best.term));
  }
  return chosen;
}

function textsWith({ keywords }: Store, word: string): Set<number> {
  return new Set(keywords.textsWith(phrase([word])));
}

/** A memory with none of the tags goes with one that its text names. */
function byTags(store: Store, tags: string[]): Group[] {
  return tags.map((tag) => {
    const naming = /^\p{L}+$/u.test(tag) ? textsWith(store, tag) : new Set<number>();
    const has: Group['has'] = (member) =>
      member.tags.includes(tag) ||
      (naming.has(member.textId) && !member.tags.some((other) => tags.includes(other)));
    return { key: `t:${tag}`, label: tag, has };
  });
}

/** Only the sample's texts are read. The keyword index knows which others hold a word. */
function byWords(store: Store, sample: Outline[], total: number, limit: number): Group[] {
  const texts = store.texts.starts(
    sample.map(({ textId }) => textId),
    SAMPLE_CHARS,
  );
  const spellings = new Map<string, string>();
  const sets = texts.map((text) => {
    const weights = new Map<string, number>();
    for (const { 0: word, index } of text.matchAll(/\p{L}{4,24}/gu)) {
      const term = word.toLowerCase();
      if (STOP_WORDS.has(term)) continue;
      // A capital within a sentence marks a name, which says more than "uses" does.
      const isName = word !== term && /[\p{L},] $/u.test(text.slice(Math.max(0, index - 2), index));
      if (isName) spellings.set(term, word);
      weights.set(term, isName ? NAME_WEIGHT : 1);
    }
    return weights;
  });
  return cover(sets, total, limit).map((term) => {
    const textIds = textsWith(store, term);
    const label = `“${spellings.get(term) ?? term}”`;
    return { key: `w:${term}`, label, has: ({ textId }) => textIds.has(textId) };
  });
}

function byAge(basis: Outline[], wanted: number): Group[] {
  const size = Math.ceil(basis.length / wanted);
  const count = Math.ceil(basis.length / size);
  const day = ({ createdAt }: Outline): string => formatTime(createdAt).slice(0, 10);
  return Array.from({ length: count }, (_, index) => {
    const first = basis[index * size]!;
    const last = basis[(index + 1) * size - 1] ?? basis.at(-1)!;
    return {
      key: `n:${index}`,
      label:
        day(first) === day(last)
          ? `#${first.number} – #${last.number}`
          : `${day(first)} – ${day(last)}`,
      has: ({ number }) => index === count - 1 || number <= last.number,
    };
  });
}
