/** What the text classifier sees of a text: hashes of its words, their parts and their neighbours. */

/** Weights only fit the features that they were trained on. Raise it with any change here. */
export const FEATURES_VERSION = 1;

const MAX_CHARS = 1_000;
const MAX_TOKENS = 80;
/** Code in backticks, a word with the signs that join it, or a mark that says something. */
const TOKEN = /`[^`\n]+`|[\p{L}\p{N}_]+(?:['./][\p{L}\p{N}_]+)*|[.,;:!?#%"(]/gu;
const NAME_IN_CODE = /[`_/]|\p{L}\.\p{L}{2}|^\p{Ll}+\p{Lu}/u;
const GRAM = 4;
/** A word is also paired with each of so many that follow it, as "took" is with "off". */
const REACH = 4;

const SEED = { word: 1, next: 2, near: 3, triple: 4, gram: 5, ending: 6, length: 7 };

export type Sort = keyof typeof SEED | 'opening';

/** FNV-1a. */
export function hash(seed: number, text: string, from = 0, to = text.length): number {
  let sum = 0x811c9dc5 ^ seed;
  for (let at = from; at < to; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum;
}

export function mix(first: number, second: number): number {
  const sum = Math.imul(first ^ (first >>> 15), 0x85ebca6b) + second;
  return Math.imul(sum ^ (sum >>> 13), 0xc2b2ae35);
}

/** Names and numbers differ from project to project, so only their sort counts. */
function wordsOf(text: string): string[] {
  const plain = text.slice(0, MAX_CHARS).normalize('NFKC').replaceAll('’', "'");
  return (plain.match(TOKEN) ?? []).slice(0, MAX_TOKENS).map((token) => {
    if (NAME_IN_CODE.test(token)) return '`';
    return /\d/.test(token) ? '0' : token.toLowerCase();
  });
}

/** More than the features of the longest text, even one that NFKC lengthens 18 times, and a power of two. */
const SLOTS = 32_768;

/** The features of one text, each once. A refill classifies every memory, and a Map took most of that time. */
class Features {
  size = 0;
  readonly ids = new Int32Array(SLOTS);
  readonly sorts: Sort[] = [];
  /** Each feature's place in `ids`. A slot is free unless that place points back to it. */
  readonly #places = new Uint16Array(SLOTS);
  readonly #slots = new Uint16Array(SLOTS);

  set(id: number, sort: Sort): this {
    for (let slot = (id ^ (id >>> 16)) & (SLOTS - 1); ; slot = (slot + 1) & (SLOTS - 1)) {
      let place = this.#places[slot]!;
      if (place >= this.size || this.#slots[place] !== slot) {
        place = this.#places[slot] = this.size++;
        this.#slots[place] = slot;
        this.ids[place] = id;
      }
      if (this.ids[place] !== id) continue;
      this.sorts[place] = sort;
      return this;
    }
  }
}

const found = new Features();

/** Valid until the next call. */
function featuresOf(text: string): Features {
  const words = wordsOf(text);
  const ids = ['^', ...words, '$'].map((word) => hash(SEED.word, word));
  found.size = 0;
  found.set(mix(SEED.length, Math.round(2 * Math.log2(ids.length))), 'length');
  for (let at = 0; at < ids.length - 1; at++) {
    const pair = mix(ids[at]!, ids[at + 1]!);
    found.set(ids[at]!, 'word').set(mix(SEED.next, pair), at > 0 ? 'next' : 'opening');
    if (at + 2 < ids.length)
      found.set(mix(SEED.triple, mix(pair, ids[at + 2]!)), at > 0 ? 'triple' : 'opening');
    for (let to = at + 2; to <= at + REACH && to < ids.length; to++)
      found.set(mix(SEED.near, mix(ids[at]!, ids[to]!)), 'near');
  }
  words.forEach((word, place) => {
    if (word.length < GRAM) return;
    const marked = `<${word}>`;
    for (let at = 0; at + GRAM <= marked.length; at++)
      found.set(hash(SEED.gram, marked, at, at + GRAM), 'gram');
    // An ending stands in for the word's class: "we …ed", or "…ing" at the start.
    const ending = hash(SEED.ending, word, word.length - 2);
    found.set(mix(ids[place]!, ending), place > 0 ? 'ending' : 'opening');
    found.set(mix(ending, ids[place + 2]!), 'ending');
  });
  return found;
}

/** The same word counts apart in a text and in its context. A long text does not outshout a short one. */
export function eachFeature(
  text: string,
  context: string | undefined,
  visit: (id: number, value: number, sort: Sort) => void,
): void {
  [text, context].forEach((part, field) => {
    if (!part) return;
    const features = featuresOf(part);
    const value = (field === 0 ? 1 : 0.5) / Math.sqrt(features.size);
    for (let at = 0; at < features.size; at++)
      visit(mix(field, features.ids[at]!), value, features.sorts[at]!);
  });
}
