/** What an agent should know of a project before its first prompt. */
import { URGENCY, type WorkType } from '../../model/items';
import { kindOf } from '../../model/kind-of';
import { KINDS } from '../../model/kinds';
import {
  allOf,
  CURRENT,
  not,
  openWork,
  visibleTo,
  withNumbers,
} from '../../store/queries/conditions';
import { byUrgency } from '../../store/queries/orders';
import { discardedBy } from '../digest/gather';
import { IS_SUMMARY, mostImportant, recentDiscards, summaryOf } from '../digest/context';
import type { Call } from '../call';
import { driftIfKnown, type Drifts } from '../repository/drift';
import { estimateTokens } from '../results/paging';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import { bracketed, driftMarks, framed, keysIn, marksOf, noteOf, quote, type Notes } from './notes';

export const BRIEFING_TOKENS = 1_500;
/** Decisions are looked for among so many of the most important and recent memories. */
const CANDIDATES = 400;
const MAX_LINES = 60;
const CHARS = { summary: 700, note: 280, brief: 160 };

interface Line {
  text: string;
  ids: number[];
}

interface Section {
  heading: string;
  /** How many lines it gets for each that a section with a share of 1 gets. */
  share: number;
  lines: Line[];
  /** How many there are in all, where leaving some out would mislead. */
  total?: number;
  /** It leaves out what another section shows already. */
  filler?: boolean;
}

/** The marks of drift take room, so it is put together again once they are known. */
export async function briefingOf(call: Call): Promise<Notes> {
  const plain = compose(call, new Map());
  if (!call.repository) return plain;
  const shown = call.store.present.select(withNumbers(plain.ids));
  const drifts = await driftIfKnown(call, shown);
  return drifts.size > 0 || shown.some(({ branch }) => branch)
    ? compose(call, drifts, plain.ids)
    : plain;
}

/** With `only`, no other note takes the room that a longer one has left. */
function compose(call: Call, drifts: Drifts, only?: number[]): Notes {
  const sections = sectionsOf(call, drifts);
  const taken = new Set<Line>();
  const shown = (): number[] => [...new Set([...taken].flatMap(({ ids }) => ids))];
  const render = (): string =>
    framed(
      'memora-briefing',
      `From the long-term memory of the project ${call.project}.`,
      sections.flatMap(({ heading, lines, total = 0 }) => {
        const kept = lines.filter((line) => taken.has(line)).map(({ text }) => `- ${text}`);
        const part = kept.length < total ? ` (${kept.length} of ${total})` : '';
        return kept.length > 0 ? [`${heading}${part}:`, ...kept] : [];
      }),
    );

  // The sections take turns, so that a long one cannot crowd out the others.
  const turns = sections
    .flatMap((section) =>
      section.lines.map((line, index) => ({ line, section, at: index / section.share })),
    )
    .sort((a, b) => a.at - b.at);
  const full = new Set<Section>();
  for (const { line, section } of turns) {
    if (full.has(section) || (section.filler && shown().includes(line.ids[0]!))) continue;
    if (only && !only.includes(line.ids[0]!)) continue;
    taken.add(line);
    if (estimateTokens(render()) <= BRIEFING_TOKENS) continue;
    taken.delete(line);
    full.add(section);
  }
  const [text, ids] = [taken.size > 0 ? render() : '', shown()];
  return { text, ids, keys: keysIn(text, call.store.present.select(withNumbers(ids))) };
}

const isBinding = (memory: Memory): boolean => KINDS[kindOf(memory)].binding === true;

function sectionsOf(call: Call, drifts: Drifts): Section[] {
  const { present } = call.store;
  const scope = allOf(visibleTo(call.project), not(IS_SUMMARY));
  const linesOf = (memories: Memory[]): Line[] =>
    memories.slice(0, MAX_LINES).map((memory) => ({
      text: noteOf(memory, CHARS.note) + marksOf(present, memory, drifts.get(memory.uid)),
      ids: [memory.number],
    }));

  const important = mostImportant(call, allOf(scope, CURRENT), CANDIDATES).map(
    ({ memory }) => memory,
  );
  const discarded = discardedBy(call.store, recentDiscards(present, scope));
  const rejected = discarded.filter(({ superseded }) => !superseded);
  const known = important.filter(({ uid }) => !rejected.some((other) => other.uid === uid));
  const conflicts = present
    .openReviews(call.project)
    .filter(({ suspected }) => suspected !== 'duplicate')
    .sort((a, b) => b.confidence - a.confidence);
  const summary = summaryOf(call, undefined, 2 * CHARS.summary);

  const work = (type: WorkType, heading: string): Section => {
    const open = allOf(scope, openWork(type));
    const lines = present.select(open, { order: byUrgency(type), limit: MAX_LINES }).map((item) => {
      const level = item.metadata[URGENCY[type].key];
      const marks = [
        typeof level === 'string' && quote(level, 12),
        ...driftMarks(drifts.get(item.uid)),
      ];
      return { text: noteOf(item, CHARS.brief) + bracketed(marks), ids: [item.number] };
    });
    return { heading, share: 1.5, lines, total: present.count(open) };
  };
  return [
    {
      heading: 'Summary',
      share: 1,
      lines: summary
        ? [{ text: `#${summary.id} ${quote(summary.content, CHARS.summary)}`, ids: [summary.id] }]
        : [],
    },
    {
      heading: 'Decisions and preferences',
      share: 4,
      lines: linesOf(known.filter(isBinding)),
    },
    { heading: 'Rejected before', share: 2, lines: linesOf(rejected) },
    {
      heading: 'Replaced, and no longer true',
      share: 0.5,
      lines: discarded
        .filter(({ superseded }) => superseded)
        .slice(0, MAX_LINES)
        .map((old) => replaced(present, old)),
    },
    work('todo', 'Open TODOs'),
    work('issue', 'Open issues'),
    {
      heading: 'Unsettled contradictions, for memory_review',
      share: 0.75,
      total: conflicts.length,
      lines: conflicts.slice(0, MAX_LINES).map(({ newer, older, suspected }) => {
        const pair = present.byUids([newer, older]);
        const verb = suspected === 'update' ? 'may replace' : 'contradicts';
        return {
          text: pair.map((memory) => noteOf(memory, CHARS.brief)).join(` — ${verb} — `),
          ids: pair.map(({ number }) => number),
        };
      }),
    },
    {
      heading: 'Other important or recent facts',
      share: 2,
      lines: linesOf(known.filter((memory) => !isBinding(memory))),
      filler: true,
    },
  ];
}

/** The old text never stands alone, so that it cannot be taken for the present one. */
function replaced(present: Snapshot, old: Memory): Line {
  const heads = present.byUids(present.chains.heads(old.uid).slice(0, 1));
  return {
    text: [old, ...heads].map((memory) => noteOf(memory, CHARS.brief)).join(' — replaced by — '),
    ids: [old, ...heads].map(({ number }) => number),
  };
}
