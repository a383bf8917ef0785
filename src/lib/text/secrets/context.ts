/** What the net sees of a value: its look, and the words around it. Each reading is bounded. */
import { hash, mix } from '../../shared/text-features';
import { announcedIn } from './announced';
import { isGenerated, isMangled } from './look';
import { HINT, IDENTIFIER, roleOf, wordsOf, type Role } from './names';
import { tokensOf, VALUE, type Value } from './tokens';

export interface Candidate extends Value {
  features: number[];
  /** What the nearest name announces. */
  role: Role | undefined;
}

interface Read {
  word: string;
  id: number;
  /** The ids of a long word's ends, which stand for its compounds and its other forms. */
  ends: number[];
  /** What it announces, or `name` for a word such as "hash" or "id". */
  cue: Role | 'name' | undefined;
  isWord: boolean;
}

const REACH = { [-1]: 60, 1: 24 };
const EXACT = 4;
const END_CHARS = 5;
const ADDRESS_SECRET_CHARS = 20;

const idOf = (feature: string): number => hash(0, feature);
const scaleOf = (count: number): number => Math.round(Math.log2(count + 1));

function read(text: string, previous: string): Read {
  const word = /^\d/.test(text) ? '0' : text.toLowerCase();
  const role = HINT.test(text) ? roleOf(`${previous} ${text}`) : undefined;
  const ends = word.length > END_CHARS ? [word.slice(0, END_CHARS), word.slice(-END_CHARS)] : [];
  return {
    word,
    id: idOf(word),
    ends: ends.map((end, side) => hash(side + 1, end)),
    cue: role ?? (IDENTIFIER.test(word) ? 'name' : undefined),
    isWord: /\p{L}/u.test(word),
  };
}

function ownFeatures({ text, look, kind }: Value): string[] {
  const start = text.slice(0, 200);
  const shape = start
    .replace(/\p{Ll}+/gu, 'a')
    .replace(/\p{Lu}+/gu, 'A')
    .replace(/\d+/g, '9')
    .replace(/[^aA9_./-]+/g, '!');
  const signs = [...new Set(shape)].sort().join('');
  const number = /\d{0,5}(?=\W?$)/.exec(start)![0];
  const size = Math.round(2 * Math.log2(text.length));
  return [
    `look ${look}`,
    `size ${size}`,
    `sized ${look} ${look === 'hex' || look === 'digits' ? text.length : size}`,
    `signs ${signs}`,
    `shape ${shape.length > 8 ? `changes ${Math.round((5 * shape.length) / start.length)}` : shape}`,
    `starts ${shape.slice(0, 3)}`,
    `ends ${shape.slice(-3)}`,
    `number ${number.length} ${number.slice(0, 1)}`,
    `prefix ${/^[a-z]{1,12}[_-]/.exec(start)?.[0]}`,
    `opens ${start.slice(0, 2)}`,
    `announced ${kind}`,
    `announced ${kind !== undefined} ${look}`,
    `generated ${isGenerated(text)}`,
    `mangled ${isMangled(text)}`,
    ...wordsOf(start)
      .filter((word) => word.length > 2)
      .slice(0, 4)
      .map((word) => `holds ${word.toLowerCase().replace(/\d/g, '')}`),
  ];
}

/** Walks away from a value, and gives the first name that it meets and how far off that is. */
function walk(
  readAt: (place: number) => Read | undefined,
  from: number,
  step: -1 | 1,
  add: (id: number) => void,
): { role?: Role; distance: number } {
  const nearest: { role?: Role; distance: number } = { distance: Infinity };
  const met = new Set<string>();
  let [words, lines, stops, values, run, cues] = [0, 0, 0, 0, step as number, 0];
  for (let far = 1; far <= REACH[step] && lines < 6; far++) {
    const token = readAt(from + step * far);
    const id = token?.id ?? 0;
    if (far <= EXACT) {
      add(mix(10 * step + far, id));
      add((run = mix(run, id)));
      if (token?.cue) add(idOf(`at ${step * far} ${token.cue}`));
    }
    if (!token || token.word === '\n') {
      if (lines++ === 0) add(idOf(`line ends ${step} ${scaleOf(far)}`));
      // A command's program, or a list's marker.
      if (lines === 1 && step < 0) add(mix(30, readAt(from - far + 1)!.id));
      if (!token) break;
    } else if (token.word === VALUE) values += 1;
    else if (token.word === '.' || token.word === ';') stops += 1;
    if (!token.isWord) continue;
    if (++words <= 2) add(mix(40 * step + words, id));
    const zone = step * (lines > 0 ? 53 : words <= 3 ? 50 : words <= 8 ? 51 : 52);
    for (const part of [id, ...token.ends]) add(mix(zone, part));
    if (lines === 0) add(mix(60, id));
    if (!token.cue || met.has(token.cue)) continue;
    met.add(token.cue);
    const cue = `${step} ${token.cue}`;
    add(idOf(`${cue} far ${scaleOf(words)} ${lines > 0}`));
    add(idOf(`${cue} past ${Math.min(values, 2)} ${stops > 0} ${Math.min(lines, 2)}`));
    if (cues++ === 0) {
      add(idOf(`${cue} first`));
      // "Password policy" and "public key" are about something else.
      for (const side of [-1, 1]) add(mix(70 + side, readAt(from + step * far + side)?.id ?? 0));
    }
    if (!nearest.role && token.cue !== 'name')
      Object.assign(nearest, { role: token.cue, distance: far });
  }
  if (cues === 0) add(idOf(`no name ${step}`));
  return nearest;
}

export function* candidatesIn(text: string): Generator<Candidate> {
  const tokens = tokensOf(text, announcedIn(text));
  // An id, a tag, a branch or a symbol has no context to go by. A webhook's address has.
  const isName = !/[\s=]/.test(text);
  const isInAddress = ({ start, end }: Value): boolean =>
    end - start >= ADDRESS_SECRET_CHARS && /^[a-z]+:\/\//.test(text.slice(0, 20));
  const reads: Read[] = [];
  const readAt = (place: number): Read | undefined =>
    tokens[place] && (reads[place] ??= read(tokens[place].text, tokens[place - 1]?.text ?? ''));
  for (const [place, { value }] of tokens.entries()) {
    if (!value || (isName && !value.kind && !isInAddress(value))) continue;
    const features = new Set(ownFeatures(value).map(idOf));
    const add = (id: number): void => void features.add(id);
    const [before, after] = [walk(readAt, place, -1, add), walk(readAt, place, 1, add)];
    add(mix(readAt(place - 1)?.id ?? 1, mix(80, readAt(place + 1)?.id ?? 1)));
    const { role } = before.distance <= 2 * after.distance ? before : after;
    // Only a passphrase is made of plain words.
    const isWords = value.look === 'simple' && /^[\p{Ll} -]+$/u.test(value.text);
    if (!isWords || value.kind || role === 'password')
      yield { ...value, features: [...features], role };
  }
}
