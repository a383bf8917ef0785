/** All that a briefing could say, by section and in the order of its worth. */
import { URGENCY, type WorkType } from '../../model/items';
import { statementsOf } from '../../model/kind-of';
import type { NoteKind } from '../../model/kinds';
import { liveText } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { ruleLineOf } from '../../model/rule-lines';
import { isReadBy } from '../../shared/rule-files';
import { ANCHORED } from '../../store/queries/anchors';
import { allOf, CURRENT, either, not, openWork, PINNED } from '../../store/queries/conditions';
import { visibleTo, withKind, withNumbers, type Where } from '../../store/queries/conditions';
import { fromRuleFiles, SCOPED_RULE } from '../../store/queries/conditions';
import { byImportance, byUrgency, PINNED_FIRST } from '../../store/queries/orders';
import type { Snapshot } from '../../store/state/snapshot';
import type { Call } from '../call';
import { IS_SUMMARY, mostImportant, recentDiscards, summaryOf } from '../digest/context';
import { discardedBy } from '../digest/gather';
import type { Drifts } from '../repository/drift';
import { openingOf, passagesOf } from './excerpts';
import { bracketed, driftMarks, marksOf, noteOf, quote } from './notes';

export interface Reader {
  client?: string;
  /** The rule files that the client has read, beside those that it reads by their name. */
  loaded?: string[];
  subagent: boolean;
}

export interface Line {
  text: string;
  memories: Memory[];
  /** It quotes only the statements of one kind, so another section may quote others. */
  isPart?: boolean;
}

export interface Section {
  heading: string;
  lines: Line[];
  /** The share of the room left that it fills before the sections after it get any. */
  reserved?: number;
  /** After that, how many lines it gets for each that a section with a share of 1 gets. */
  share: number;
  /** How many there are in all, where leaving some out would mislead. */
  total?: number;
  /** Its lines say more than their first note does, so they come even if that is shown elsewhere. */
  standsAgain?: boolean;
}

const MAX_LINES = 60;
/** Rules are ranked among so many. */
const MAX_RULES = 400;
const CHARS = { summary: 700, note: 280, brief: 160 };
/** A rule in passing, in a note about something else, is more often a tip. */
const PASSING_RULE = 0.85;

/** Without what the client has loaded, and without the rules for some files, which come with those. */
function scopeOf({ store, project }: Call, { client, loaded = [] }: Reader): Where {
  const visible = allOf(visibleTo(project), not(IS_SUMMARY));
  const files = store.present.bulk.ruleFiles(visible);
  // Codex reads an override in place of the file beside it.
  const isOverridden = (file: string): boolean =>
    loaded.includes(file.replace(/\.md$/, '.override.md'));
  const known = files.filter(
    (file) => loaded.includes(file) || (isReadBy(client, file) && !isOverridden(file)),
  );
  return allOf(visible, not(fromRuleFiles(known)), either(PINNED, not(SCOPED_RULE)));
}

export function mayHaveDrifted(call: Call, reader: Reader, shown: number[]): Memory[] {
  const anchored = allOf(scopeOf(call, reader), CURRENT, ANCHORED, not(withNumbers(shown)));
  return mostImportant(call, anchored, MAX_LINES).map(({ memory }) => memory);
}

export function sectionsOf(call: Call, reader: Reader, drifts: Drifts): Section[] {
  const { present } = call.store;
  const scope = scopeOf(call, reader);
  const current = allOf(scope, CURRENT);
  const linesOf = (memories: Memory[], textOf: (memory: Memory) => string): Line[] =>
    memories.slice(0, MAX_LINES).flatMap((memory) => {
      const text = textOf(memory);
      const marks = marksOf(present, memory, drifts.get(memory.uid));
      return text ? { text: noteOf(memory, Infinity, text) + marks, memories: [memory] } : [];
    });
  const stating = (kind: NoteKind, memories: Memory[]): Line[] =>
    linesOf(memories, (memory) => passagesOf(memory, kind)).map((line) => ({
      ...line,
      isPart: !line.text.includes(quote(liveText(line.memories[0]!), Infinity)),
    }));
  const important = (condition: Where): Memory[] =>
    mostImportant(call, allOf(current, condition), MAX_LINES).map(({ memory }) => memory);

  const ruling = allOf(current, either(PINNED, withKind(['rule'])));
  const rules = standingRules(present, ruling);
  const rejected = allOf(current, withKind(['rejection']), not(PINNED));
  const rejections = present.select(rejected, {
    order: byImportance(call.store.now()),
    limit: MAX_LINES,
  });
  const binding: Section[] = [
    {
      heading: 'Standing rules',
      lines: stating('rule', rules),
      reserved: reader.subagent ? 0.6 : 0.5,
      share: 3,
      total: rules.length + Math.max(0, present.count(ruling) - MAX_RULES),
    },
    {
      heading: 'Rejected before',
      lines: stating('rejection', rejections),
      reserved: 0.4,
      share: 2,
      total: present.count(rejected),
    },
  ];
  if (reader.subagent) return binding;

  const opening = (memory: Memory): string => openingOf(memory, CHARS.note);
  const drifted = present.byUids([...drifts.keys()]);
  return [
    ...binding,
    workOf(present, allOf(scope, openWork('todo')), 'todo', drifts),
    workOf(present, allOf(scope, openWork('issue')), 'issue', drifts),
    { heading: 'The code has changed since', share: 1, lines: linesOf(drifted, opening) },
    { heading: 'Summary', share: 1, lines: summaryLines(call) },
    {
      heading: 'Decisions',
      share: 3,
      lines: stating('decision', important(withKind(['decision']))),
    },
    conflictsOf(call),
    {
      heading: 'Replaced, and no longer true',
      share: 0.5,
      standsAgain: true,
      lines: discardedBy(call.store, recentDiscards(present, scope))
        .filter(({ superseded }) => superseded)
        .slice(0, MAX_LINES)
        // The old text never stands alone, so that it cannot be taken for the present one.
        .map((old) =>
          pair([old, ...present.byUids(present.chains.heads(old.uid).slice(0, 1))], 'replaced by'),
        ),
    },
    {
      heading: 'Other important or recent facts',
      share: 1.5,
      lines: linesOf(
        important(not(withKind(['rejection', 'decision']))).filter(({ kind }) => kind !== 'rule'),
        opening,
      ),
    },
  ];
}

/** A rule does not age. Of two that were weighed alike, the one that is more surely a rule is first. */
function standingRules(present: Snapshot, ruling: Where): Memory[] {
  const weighed = present
    .select(ruling, {
      order: PINNED_FIRST,
      limit: MAX_RULES,
    })
    .map((memory) => {
      const odds = statementsOf(memory).map(({ kind, odds }) => (kind === 'rule' ? odds.rule : 0));
      const sure = Math.max(0, ...odds);
      const { pinned, importance, metadata, kind } = memory;
      const ranks = [+pinned, +!ruleLineOf(metadata), importance, +(kind === 'rule'), sure];
      const stands = pinned || kind === 'rule' || (kind !== 'rejection' && sure >= PASSING_RULE);
      return { memory, ranks, stands };
    });
  return weighed
    .filter(({ stands }) => stands)
    .sort((a, b) => b.ranks.map((rank, at) => rank - a.ranks[at]!).find(Boolean) ?? 0)
    .map(({ memory }) => memory);
}

/** Only a statement that is too long by itself is cut. */
const brief = (memory: Memory): string =>
  noteOf(
    memory,
    CHARS.note,
    openingOf(memory, CHARS.brief) || openingOf(memory, CHARS.note) || undefined,
  );

const pair = (memories: Memory[], verb: string): Line => ({
  text: memories.map(brief).join(` — ${verb} — `),
  memories,
});

function workOf(present: Snapshot, open: Where, type: WorkType, drifts: Drifts): Section {
  const lines = present.select(open, { order: byUrgency(type), limit: MAX_LINES }).map((item) => {
    const level = item.metadata[URGENCY[type].key];
    const marks = [
      typeof level === 'string' && quote(level, 12),
      ...driftMarks(drifts.get(item.uid)),
    ];
    return { text: brief(item) + bracketed(marks), memories: [item] };
  });
  const heading = type === 'todo' ? 'Open TODOs' : 'Open issues';
  return { heading, share: 1.5, lines, total: present.count(open) };
}

function summaryLines(call: Call): Line[] {
  const summary = summaryOf(call, undefined, 2 * CHARS.summary);
  const memory = summary && call.store.present.byNumber(summary.id);
  if (!memory) return [];
  const text = openingOf(memory, CHARS.summary - 2) || summary.content;
  return [{ text: `#${summary.id} ${quote(text, CHARS.summary)}`, memories: [memory] }];
}

function conflictsOf({ store: { present }, project }: Call): Section {
  const conflicts = present
    .openReviews(project)
    .filter(({ suspected }) => suspected !== 'duplicate')
    .sort((a, b) => b.confidence - a.confidence);
  return {
    heading: 'Unsettled contradictions, for memory_review',
    share: 0.75,
    standsAgain: true,
    total: conflicts.length,
    lines: conflicts
      .slice(0, MAX_LINES)
      .map(({ newer, older, suspected }) =>
        pair(present.pair(newer, older), suspected === 'update' ? 'may replace' : 'contradicts'),
      ),
  };
}
