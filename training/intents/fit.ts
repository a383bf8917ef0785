/** Trains the parser by AdaGrad: the marked parse against the best one of every form. */
import { READING_INTENTS } from '../../src/lib/features/chat/intents';
import {
  bestPlaces,
  ID_SLOTS,
  type Form,
  type Grammar,
  type Places,
} from '../../src/lib/features/chat/parser';
import {
  createTokenizer,
  FEATURE_BITS,
  featuresOf,
  type Token,
} from '../../src/lib/features/chat/tokens';
import { softmax } from '../../src/lib/shared/classifier';
import { packed, seededRandom } from '../classifier/fit';
import type { Request } from './marks';

const RATE = 0.06;
/** The higher it is, the less a rare feature can learn. */
const CAUTION = 2;
const EPOCHS = 5;
const SPARSE_EPOCHS = 3;
const SNAPSHOT_STEPS = 10_000;
const DROPOUT = 0.33;
/** How far the marked parse has to lead, for its intent and for each edge of an argument. */
const MARGIN = 1.5;
/** The chance that an epoch takes up a row that was easy the last time. */
const REVISITED = 0.2;
/** To take one of these for a change is the worst mistake. */
const GUARDED = ['ask', 'keep'];
const MIN_COUNT = 6;
const KEPT = 24_000;
/** A smaller weight is dropped, so that the file compresses. */
const FAINT = 0.02;

interface Row {
  tokens: Token[];
  /** Those of all tokens, and where each token's end. */
  features: Int32Array;
  ends: number[];
  form: Form;
  places: Places;
}

/** It names the forms and the columns as it meets them. */
function rowsOf(
  requests: Request[],
  vocabulary: string[],
): { rows: Row[]; forms: Form[]; labels: string[] } {
  const tokensOf = createTokenizer(vocabulary);
  const [forms, labels] = [new Map<string, Form>(), [] as string[]];
  const column = (name: string): number =>
    labels.includes(name) ? labels.indexOf(name) : labels.push(name) - 1;
  const rows = requests.flatMap(({ intent, text, slots }) => {
    const tokens = tokensOf(text);
    const places: Places = slots.map(({ start, end }) => [
      tokens.findIndex((token) => token.start === start),
      tokens.findIndex((token) => token.end === end),
    ]);
    const names = slots.map(({ name }) => name);
    const isId = (name: string): boolean => ID_SLOTS.some((slot) => slot === name);
    // A typo may have run into an argument.
    const fits = ([first, last]: Places[number], at: number): boolean =>
      first >= 0 && last >= 0 && (!isId(names[at]!) || tokens[first]!.names);
    if (!places.every(fits)) return [];
    const key = [intent, ...names].join(' ');
    const form = forms.get(key) ?? {
      intent,
      votes: [
        ...new Set([intent, intent.split('.')[0]!]),
        ...(READING_INTENTS.includes(intent) ? [] : ['change']),
        ...(/to from|new.* old/.test(key) ? ['backwards'] : []),
      ].map(column),
      slots: names.map((name) => ({
        name,
        inside: column(`[${name}]`),
        edges: isId(name) ? undefined : [column(`[${name}`), column(`${name}]`)],
      })),
    };
    forms.set(key, form);
    const features = featuresOf(tokens);
    let end = 0;
    const ends = features.map(({ length }) => (end += length));
    return {
      tokens,
      features: new Int32Array(([] as number[]).concat(...features)),
      ends,
      form,
      places,
    };
  });
  return { rows, forms: [...forms.values()], labels };
}

/** Visits each cell of the scores that a parse adds up. */
function eachCell(
  { votes, slots }: Form,
  places: Places,
  length: number,
  visit: (at: number, column: number) => void,
): void {
  for (let at = 0; at < length; at++) {
    const slot = places.findIndex(([first, last]) => first <= at && at <= last);
    if (slot >= 0) visit(at, slots[slot]!.inside);
    else for (const column of votes) visit(at, column);
  }
  slots.forEach(({ edges }, slot) =>
    edges?.forEach((edge, end) => visit(places[slot]![end]!, edge)),
  );
}

/** Goes on from `start`. After several epochs it gives the mean of the last ones' weights. */
function descend(
  rows: Row[],
  forms: Form[],
  ids: number[],
  start: Float32Array,
  epochs: number,
): Float32Array {
  const random = seededRandom();
  const width = start.length / ids.length;
  const offsets = new Int32Array(2 ** FEATURE_BITS).fill(-1);
  ids.forEach((id, place) => (offsets[id] = place * width));
  const known = rows.map(({ features }) => features.map((id) => offsets[id]!));
  const [table, mean] = [start.slice(), new Float32Array(start.length)];
  const squares = new Float32Array(table.length).fill(CAUTION);
  const scores = Array.from({ length: 100 }, () => new Float64Array(width));
  const errors = scores.map(() => new Float64Array(width));

  /** Whether the row was easy. */
  function learn({ tokens, form, places, ends }: Row, all: Int32Array): boolean {
    const seen = ends.map((end, at) => {
      const [row, kept] = [scores[at]!.fill(0), [] as number[]];
      for (let place = ends[at - 1] ?? 0; place < end; place++) {
        const offset = all[place]!;
        if (offset < 0 || random() < DROPOUT) continue;
        kept.push(offset);
        for (let column = 0; column < width; column++) row[column]! += table[offset + column]!;
      }
      errors[at]!.fill(0);
      return kept;
    });
    const own = scores.slice(0, seen.length);
    own.at(-1)![form.votes[0]!]! -= MARGIN * (GUARDED.includes(form.intent) ? 2 : 1);
    form.slots.forEach(({ edges, inside }, slot) =>
      (edges ?? [inside]).forEach((edge, end) => (own[places[slot]![end]!]![edge]! -= MARGIN)),
    );
    let score = 0;
    eachCell(form, places, own.length, (at, column) => (score += own[at]![column]!));
    const rivals = forms
      .map((other) => ({ form: other, ...bestPlaces(other, tokens, own) }))
      .filter((rival) => rival.form !== form || rival.places.join() !== places.join());
    const parses = [{ form, places, score }, ...rivals];
    const shares = softmax(parses.map((parse) => parse.score));
    if (shares[0]! > 0.99) return true;
    parses.forEach((parse, rank) => {
      const error = shares[rank]! - Number(rank === 0);
      if (Math.abs(error) > 1e-3)
        eachCell(parse.form, parse.places, own.length, (at, to) => (errors[at]![to]! += error));
    });
    seen.forEach((kept, at) =>
      errors[at]!.forEach((error, column) => {
        if (Math.abs(error) < 4e-3) return;
        for (const offset of kept)
          table[offset + column]! -=
            (RATE * error) / Math.sqrt((squares[offset + column]! += error * error));
      }),
    );
    return false;
  }

  const easy = new Set<number>();
  let snapshots = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    // From here on, a weight that has been dropped stays so.
    if (epoch === epochs - SPARSE_EPOCHS)
      table.forEach((weight, at) => {
        if (Math.abs(weight) < FAINT) [table[at], squares[at]] = [0, Infinity];
      });
    const order = rows.map((_, at) => ({ at, key: random() })).sort((a, b) => a.key - b.key);
    order.forEach(({ at }, step) => {
      if (epochs > SPARSE_EPOCHS && epoch > epochs - SPARSE_EPOCHS && step % SNAPSHOT_STEPS === 0) {
        snapshots++;
        for (let cell = 0; cell < mean.length; cell++)
          mean[cell]! += (table[cell]! - mean[cell]!) / snapshots;
      }
      if (easy.has(at) && random() > REVISITED) return;
      if (learn(rows[at]!, known[at]!)) easy.add(at);
      else easy.delete(at);
    });
  }
  return snapshots > 0 ? mean : table;
}

/** Trains on all frequent features, keeps those that matter most, and trains on. */
export function fitGrammar(requests: Request[], vocabulary: string[]): Grammar {
  const { rows, forms, labels } = rowsOf(requests, vocabulary);
  const width = labels.length;
  const counts = new Int32Array(2 ** FEATURE_BITS);
  const frequent: number[] = [];
  for (const { features } of rows)
    for (const id of features) if (++counts[id]! === MIN_COUNT) frequent.push(id);
  const first = descend(rows, forms, frequent, new Float32Array(frequent.length * width), 1);
  const kept = frequent
    .map((id, at) => {
      const row = first.subarray(at * width, (at + 1) * width);
      return { id, row, worth: Math.hypot(...row) * Math.log(counts[id]!) ** 0.5 };
    })
    .sort((a, b) => b.worth - a.worth)
    .slice(0, KEPT)
    .sort((a, b) => a.id - b.id);
  const ids = kept.map(({ id }) => id);
  const start = Float32Array.from(kept.flatMap(({ row }) => [...row]));
  const table = descend(rows, forms, ids, start, EPOCHS).map((weight) => weight * (1 - DROPOUT));
  return { ...packed(ids, table), labels, bias: labels.map(() => 0), forms, vocabulary };
}
