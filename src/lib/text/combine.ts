/** Combines two edits of one text. */
import { diffArrays } from 'diff';
import { covering, overlaps, textOf, type Span } from './spans';
import { statementsIn } from './statements';

const TIMEOUT_MS = 200;
// It knows the words of scripts that put no space between them.
const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });

/** `#42` is one word, so that it stays a link. */
const wordsOf = (text: string): string[] =>
  text
    .split(/((?<![\w&])#\d+\b)/)
    .flatMap((part, index) =>
      index % 2 ? part : Array.from(WORDS.segment(part), ({ segment }) => segment),
    );

/** A stretch of the earlier text, and what takes its place. */
export interface Edit extends Span {
  text: string;
}

/** Word by word. A lone space between two edits does not part them. */
export function editsOf(before: string, after: string): Edit[] {
  const changes = diffArrays(wordsOf(before), wordsOf(after), { timeout: TIMEOUT_MS });
  if (!changes) return [{ start: 0, end: before.length, text: after }];
  const edits: Edit[] = [];
  let at = 0;
  for (const { value, added, removed } of changes) {
    const words = value.join('');
    const end = added ? at : at + words.length;
    if (added || removed) {
      const last = edits.at(-1);
      const gap = last && before.slice(last.end, at);
      const text = added ? words : '';
      if (last && (gap === '' || gap === ' '))
        Object.assign(last, { end, text: last.text + gap + text });
      else edits.push({ start: at, end, text });
    }
    at = end;
  }
  return edits;
}

/**
 * Both edits in one text. A statement that both have changed is there twice, theirs first, since
 * each change may be right and their mixture wrong. `clashes` counts those.
 */
export function combine(
  base: string,
  theirs: string,
  mine: string,
): { text: string; clashes: number } {
  let clashes = 0;
  const combined = regionsOf(base, [editsOf(base, theirs), editsOf(base, mine)]).map(
    (region): Edit => {
      const was = textOf(base, region);
      const texts = new Set(region.sides.map((edits) => applied(base, region, edits)));
      const [first = was, second] = [...texts].filter((text) => text !== was);
      if (second === undefined) return { ...region, text: first };
      // What both have only added at one place is no clash.
      if (was !== '') clashes += 1;
      const gap = /\s$/.test(first) || /^\s/.test(second) ? '' : ' ';
      return { ...region, text: first + gap + second };
    },
  );
  return { text: applied(base, { start: 0, end: base.length }, combined), clashes };
}

/** The runs of statements that were edited, each with the edits of either side in it. */
function regionsOf(base: string, sides: Edit[][]): (Span & { sides: Edit[][] })[] {
  const statements = statementsIn(base);
  const widened = sides.flatMap((edits, side) =>
    edits.map((edit) => {
      const touched = statements.filter((statement) => overlaps(statement, edit));
      const { start, end } = touched.length > 0 ? covering(touched) : edit;
      return { start: Math.min(start, edit.start), end: Math.max(end, edit.end), edit, side };
    }),
  );
  const regions: ReturnType<typeof regionsOf> = [];
  for (const { start, end, edit, side } of widened.sort(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    let region = regions.at(-1);
    if (!region || (start >= region.end && end > region.start))
      regions.push((region = { start, end, sides: [[], []] }));
    region.end = Math.max(region.end, end);
    region.sides[side]!.push(edit);
  }
  return regions;
}

function applied(base: string, { start, end }: Span, edits: Edit[]): string {
  const own = edits.toSorted((a, b) => a.start - b.start);
  const parts = own.map(
    (edit, place) => base.slice(own[place - 1]?.end ?? start, edit.start) + edit.text,
  );
  return parts.join('') + base.slice(own.at(-1)?.end ?? start, end);
}
