/** What the engine asks of a caller's checkout during a call. Only the caller's process can see it. */
import type { Outcome } from './calls';
import { toFailure } from './errors';

/** What a note may name. Whether it does, the checkout tells. */
export interface Names {
  /** Each as its readings, the longest first, since a path may hold spaces. */
  paths: string[][];
  /** What looks like code, as in `MAX_RETRIES` or `Cart.total`. It is looked for in every file. */
  symbols: string[];
  /** What may be just a word. It counts only where a file that the note names defines it. */
  words: string[];
}

/** Something in the checkout that a note names. It holds no code. */
export interface Anchor {
  /** As the note has it. */
  name: string;
  /** From the top of the repository. A folder's ends in a slash. */
  path: string;
  symbol?: string;
  /** Of the lines that define the symbol, one for each overload. Absent if the name has several meanings there. */
  hash?: string;
  /** Of a long definition, six bits for each line: enough to tell where it has changed. */
  lines?: string;
  /** Of a file, the least hashes of its lines, by which it is known under another name. */
  sketch?: string;
  commit?: string;
}

export interface Anchored {
  /** Hashes of the repository's folder and remote. One project may span several repositories. */
  marks: string[];
  anchors: Anchor[];
  /** What would have taken too long to look for during the call. */
  pending?: Names;
}

export interface Drift {
  anchor: string;
  state: 'gone' | 'moved' | 'changed';
  /** The new path, or the new definition. */
  now?: string;
}

/** What has become of an anchor that no longer fits. */
export interface Drifted {
  /** The anchor's name. */
  name: string;
  state: Drift['state'];
  /** The anchor as it would be made today, unless it is gone. */
  current?: Anchor;
  /** The lines of a changed definition, not yet redacted, and the first that differs. */
  code?: { lines: string[]; from: number };
}

export interface Unanchored {
  names: Names;
  /** Given for a note from before this call. A path that was removed since then is anchored too. */
  writtenAt?: number;
}

/** Where a note was written, unless that was the default branch. */
export interface Work {
  /** The branch's name, or what stands for it where the head was `detached`. */
  branch: string;
  detached?: true;
  /** The head at the time, and whether that was already work of its `own`, which the default branch lacked. */
  commit: string;
  own: boolean;
  /** In seconds, by the clock of git's reflogs. */
  at: number;
  /** A hash of the worktree's name. */
  worktree: string;
  marks: string[];
  /** The last commit that was seen on it since. */
  tip?: string;
}

export interface Progress {
  /** The work has `landed` in the default branch, is `here` in this checkout, or is on a branch `apart`. */
  standing: 'landed' | 'here' | 'apart' | 'unknown';
  tip?: string;
}

/** A file that a client reads as rules, with the folders and globs that it holds for. */
export interface RuleFile {
  path: string;
  scope: string[];
  /** Base64. */
  data: string;
}

export interface NamedLine {
  file: string;
  /** Counted from 1. */
  line: number;
  names: Names;
}

/** Each answer has one entry for each that was asked about. It is null if there is no checkout after all. */
export interface Repository {
  anchor(notes: Unanchored[]): Promise<Anchored[] | null>;
  drift(notes: Anchored[]): Promise<Drifted[][] | null>;
  survey(nothing: null): Promise<{ folder: string; ruleFiles: RuleFile[] } | null>;
  /** What the lines name that the checkout once had. */
  missing(lines: NamedLine[]): Promise<Drifted[][] | null>;
  /** `own` is the work of the checkout itself, or null on the default branch. */
  branches(asked: {
    works: Work[];
    wantsOwn: boolean;
  }): Promise<{ progress: Progress[]; own?: Work | null } | null>;
}

/** One call of a `Repository`, as it travels. */
export interface Inquiry {
  method: keyof Repository;
  argument: unknown;
}

export function remoteRepository(ask: (inquiry: Inquiry) => Promise<never>): Repository {
  return {
    anchor: (argument) => ask({ method: 'anchor', argument }),
    drift: (argument) => ask({ method: 'drift', argument }),
    survey: (argument) => ask({ method: 'survey', argument }),
    missing: (argument) => ask({ method: 'missing', argument }),
    branches: (argument) => ask({ method: 'branches', argument }),
  };
}

export async function answer(repository: Repository, inquiry: Inquiry): Promise<Outcome> {
  try {
    return { result: await repository[inquiry.method](inquiry.argument as never) };
  } catch (error) {
    return { failure: toFailure(error) };
  }
}

export function describeDrift({ anchor, state, now }: Drift): string {
  const what = { gone: 'is gone', moved: 'has moved', changed: 'has changed' }[state];
  return `${anchor} ${what}${now === undefined ? '' : ` to${state === 'changed' ? ':' : ''} ${now.replace(/\s+/g, ' ')}`}`;
}
