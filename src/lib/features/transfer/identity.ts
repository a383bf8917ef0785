/**
 * Which stored document or rule file an incoming file is. The command knows where a file lies. A
 * browser tells the app no more than the end of its path, and then its text must tell the rest.
 */
import { GLOBAL_PROJECT } from '../../model/projects';
import { composed } from '../../text/comparable';
import { indexTerms } from '../../text/terms';

export interface Known {
  project: string;
  name: string;
  /** Where its file lies, if that was ever known. */
  location?: string;
  text(): string;
}

export interface Incoming {
  /** The name that it gets if that is free, and others that it would take. */
  names: [string, ...string[]];
  location?: string;
  /** Whether that location is a whole path. */
  movable?: boolean;
  text: string;
  /** Undefined if nothing says, so that it may be a file of any project. */
  project?: string;
  /** Whether its name says enough to take what has that name for it, whatever the text. */
  nameSuffices: boolean;
}

export interface Identity<K> extends Pick<Known, 'project' | 'name'> {
  known?: K;
  /** What a person should be told of the choice. */
  remark?: string;
}

/** The share of the shorter text that is still there after an edit. */
const ALIKE = 0.5;

export class Identities<K extends Known> {
  readonly #byFileName = new Map<string, K[]>();
  /** Two files of one import are never the same. */
  readonly #claimed = new Set<string>();

  constructor(known: K[]) {
    for (const one of known) {
      const name = partsOf(one.name).at(-1)!;
      this.#byFileName.set(name, [...(this.#byFileName.get(name) ?? []), one]);
    }
  }

  of(file: Incoming): Identity<K> {
    const identity = this.#find(file);
    this.#claimed.add(slotOf(identity));
    return identity;
  }

  /** The stored ones of a project that may be this file, the likeliest first. */
  like({ names: [name], text }: Incoming, project: string | undefined): K[] {
    return this.#namesakes(name, project)
      .filter((known) => endsAlike(known.name, name))
      .map((known) => ({ known, share: likeness(known.text(), text) }))
      .filter(({ share }) => share >= ALIKE)
      .sort((a, b) => b.share - a.share)
      .map(({ known }) => known);
  }

  #find(file: Incoming): Identity<K> {
    const { names, location, text, project = GLOBAL_PROJECT } = file;
    const own = this.#namesakes(names[0], project);
    const taken = new Set(own.map(slotOf));
    const free = (known: K): boolean => !this.#claimed.has(slotOf(known));
    const open = (known: K): boolean => free(known) && !(location && known.location);
    const as = (known: K, remark?: string): Identity<K> => ({ ...known, known, remark });

    const placed = location && own.find((known) => known.location === location);
    if (placed) return as(placed);
    const namesake = own.filter(free).find(({ name }) => isSameName(name, names[0]));
    // Outside a repository, the same file has another location once its folder has moved.
    const moved = file.movable && namesake?.text() === text;
    if (namesake && (moved || (location && open(namesake)))) return as(namesake);

    const [alike] = this.like(file, file.project).filter(open);
    if (alike) {
      const plain = alike === namesake || alike.text() === text;
      return as(alike, plain ? undefined : `is taken for ${alike.name} of ${alike.project}.`);
    }
    if (namesake && open(namesake) && file.nameSuffices) return as(namesake);

    const isFree = (name: string): boolean =>
      [taken, this.#claimed].every((slots) => !slots.has(slotOf({ project, name })));
    let name = names.find(isFree);
    for (let count = 2; !name; count += 1) name = [`${names[0]} (${count})`].find(isFree);
    const remark = `is not the ${names[0]} that ${project} has, so it is kept beside that, as ${name}.`;
    return { project, name, remark: name === names[0] ? undefined : remark };
  }

  #namesakes(name: string, project: string | undefined): K[] {
    const all = this.#byFileName.get(partsOf(name).at(-1)!) ?? [];
    return all.filter((known) => project === undefined || known.project === project);
  }
}

function slotOf({ project, name }: Pick<Known, 'project' | 'name'>): string {
  return `${project}/${composed(name)}`;
}

/** An agent may have given a document's key the file's ending. */
function isSameName(stored: string, name: string): boolean {
  return [name, `${name}.md`].map(composed).includes(composed(stored));
}

/** Without the ending, and the number that tells it from a namesake. */
function partsOf(name: string): string[] {
  return composed(name)
    .replace(/(?:\.(?:md|markdown|mdx|txt))?(?: \(\d+\))?$/i, '')
    .split('/');
}

function endsAlike(a: string, b: string): boolean {
  const [first, second] = [partsOf(a).reverse(), partsOf(b).reverse()];
  return first.every((part, place) => (second[place] ?? part) === part);
}

/** By pairs of neighbouring words, since any two texts of one language share single ones. */
function likeness(a: string, b: string): number {
  if (a === b) return 2;
  const pairsIn = (text: string): Set<string> => {
    const words = indexTerms(text);
    return new Set(words.slice(1).map((word, place) => `${words[place]} ${word}`));
  };
  const [first, second] = [pairsIn(a), pairsIn(b)];
  return [...first].filter((pair) => second.has(pair)).length / Math.min(first.size, second.size);
}
