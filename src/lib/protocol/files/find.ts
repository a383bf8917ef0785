/** Which files an import takes from a folder. The command line and the app choose alike. */
import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { messageOf } from '../../shared/errors';
import { CLIENT_FOLDERS, isNamedAsRules, isRuleFile } from '../../shared/rule-files';
import { joinScopes, scopeOf, type RuleScope } from '../../shared/rule-files';
import type { Remark } from '../../shared/transfer';
import { Ignored } from './ignored';
import { includesIn } from './includes';
import { besides, inside, isOutside, isPassedOver, type Tree } from './tree';

/** A file or a folder that a person has named. The top is the folder `''`. */
export interface Target {
  path: string;
  isFolder: boolean;
  /** For a file that holds rules, whatever its name. */
  asRules?: boolean;
}

export interface Found {
  /** With a scope, a file is read as rules. */
  files: { path: string; scope?: RuleScope }[];
  /** The names under which rule files were met, without includes. */
  ruleFiles: string[];
  /** The repositories inside a plain folder. Each is a tree of its own. */
  repositories: string[];
  problems: Remark[];
  notes: Remark[];
}

const MARKDOWN = /^[^.].*\.(?:md|markdown)$/i;
/** What an include may bring in. Code and settings make no rules, and may hold secrets. */
const PROSE = /\.(?:md|markdown|mdc|mdx|txt)$|(?:^|\/)\.cursorrules$/i;
/** Taken only from the top of a folder, where other programs keep their store. */
const STORE = /^(?:memories\.db|memory\.jsonl?)$/;
/** As far as Claude Code goes. */
const MAX_HOPS = 4;

export async function findIn(tree: Tree, targets: Target[]): Promise<Found> {
  const finder = new Finder(tree);
  for (const target of targets) await finder.take(target);
  return finder.finish();
}

interface Reading {
  path: string;
  /** That of the file which includes it. */
  scope: RuleScope;
  hops: number;
}

class Finder {
  readonly #ignored: Ignored;
  readonly #found: Omit<Found, 'files'> = {
    ruleFiles: [],
    repositories: [],
    problems: [],
    notes: [],
  };
  /** For a rule file, a scope for each reason to read it. */
  readonly #files = new Map<string, RuleScope[]>();
  readonly #queue: Reading[] = [];

  constructor(private readonly tree: Tree) {
    this.#ignored = new Ignored(tree);
  }

  async take({ path, isFolder, asRules }: Target): Promise<void> {
    // What a person names is read, though git ignores it or it is a link to elsewhere.
    await this.#try(path, async () => {
      if (isFolder)
        return this.#walk(path, { top: true, heeding: !(await this.#ignored.folder(path)) });
      const rules = Boolean(asRules) || isNamedAsRules(path);
      const real = rules || this.tree.isRepository ? await this.tree.resolve(path) : undefined;
      await this.#add(real && !isOutside(real) ? real : path, rules && path);
    });
  }

  async finish(): Promise<Found> {
    const read = new Set<string>();
    // The queue grows as it is read, so the shortest way to a file comes first.
    for (const reading of this.#queue) {
      const key = JSON.stringify([reading.path, reading.scope]);
      if (!read.has(key)) await this.#try(reading.path, () => this.#include(reading));
      read.add(key);
    }
    const files = [...this.#files].map(([path, scopes]) =>
      scopes.length > 0 ? { path, scope: joinScopes(scopes) } : { path },
    );
    return { files, ...this.#found };
  }

  async #walk(folder: string, { top = false, heeding = true, onlyRules = false }): Promise<void> {
    const entries = await this.tree.list(folder);
    if (!top && entries.some(({ name }) => name === '.git')) {
      // A submodule or a worktree is somebody else's checkout.
      if (!this.tree.isRepository) this.#found.repositories.push(folder);
      return;
    }
    for (const { name, isFolder } of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = inside(folder, name);
      if (isFolder) {
        if (isPassedOver(name)) continue;
        const ignored = heeding && (await this.#ignored.folder(path));
        // Clients read their own folders, whatever git thinks of them.
        if (ignored && !CLIENT_FOLDERS.includes(name)) continue;
        const hidden = name.startsWith('.') && name !== '.claude';
        const within = { heeding: heeding && !ignored, onlyRules: onlyRules || ignored || hidden };
        await this.#try(path, () => this.#walk(path, within));
      } else if (isRuleFile(path)) await this.#try(path, () => this.#meet(path, true));
      else if (!onlyRules && (MARKDOWN.test(name) || (top && STORE.test(name)))) {
        if (!heeding || !(await this.#ignored.file(path)))
          await this.#try(path, () => this.#meet(path, false));
      }
    }
  }

  /** A link, as from CLAUDE.md to AGENTS.md, stands for the file that it leads to. */
  async #meet(path: string, asRules: boolean): Promise<void> {
    const real = await this.tree.resolve(path);
    if (real === undefined) return;
    if (real === path || (!this.tree.isRepository && (isOutside(real) || !asRules)))
      return this.#add(path, asRules && path);
    const objection = await this.#objectionTo(real);
    if (objection) this.#note(path, `is a link to a file that ${objection}`);
    else await this.#add(real, asRules && path);
  }

  /** `rules` is the name under which a client reads it as rules. */
  async #add(path: string, rules: string | false): Promise<void> {
    if (!rules) return void this.#files.set(path, this.#files.get(path) ?? []);
    this.#read({ path, scope: scopeOf(rules, await this.#text(path)), hops: 0 });
    this.#found.ruleFiles.push(rules);
  }

  #read(reading: Reading): void {
    this.#files.set(reading.path, [...(this.#files.get(reading.path) ?? []), reading.scope]);
    this.#queue.push(reading);
  }

  async #include({ path, scope, hops }: Reading): Promise<void> {
    for (const written of includesIn(await this.#text(path))) {
      // Most words after an @ are packages and people.
      if (!PROSE.test(written)) continue;
      const wanted = besides(path, written);
      // Cursor starts from the folder that holds `.cursor`.
      const inCursor = besides(path.replace(/\.cursor\/rules\/.*/, '.cursor'), written);
      const real =
        (await this.tree.resolve(wanted)) ??
        (await this.tree.resolve(inCursor)) ??
        (isOutside(wanted) ? wanted : undefined);
      const objection =
        real === undefined
          ? 'was not found.'
          : hops === MAX_HOPS && !this.#files.get(real)?.length
            ? `is more than ${MAX_HOPS} includes away, so it was not read.`
            : await this.#objectionTo(real);
      if (objection) this.#note(path, `includes ${written}, which ${objection}`);
      else if (hops < MAX_HOPS) {
        if (isRuleFile(real!) && !this.#files.get(real!)?.length) await this.#add(real!, real!);
        this.#read({ path: real!, scope, hops: hops + 1 });
      }
    }
  }

  /** Why a file that nobody has named is not read, as the end of a sentence. */
  async #objectionTo(path: string): Promise<string | undefined> {
    const advice = 'so it was not read. To take it, import it by itself, as facts.';
    if (isOutside(path))
      return `lies outside the ${this.tree.isRepository ? 'repository' : 'folder'}, ${advice}`;
    if (!PROSE.test(path)) return 'is not Markdown, so it was not read.';
    if (!isRuleFile(path) && (await this.#ignored.file(path))) return `git ignores, ${advice}`;
    return undefined;
  }

  /** The engine says what is wrong with an encoding. */
  async #text(path: string): Promise<string> {
    const bytes = await this.tree.read(path);
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes);
  }

  #note(file: string, message: string): void {
    const { notes } = this.#found;
    if (!notes.some((note) => note.file === file && note.message === message))
      notes.push({ file, message });
  }

  async #try(file: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.#found.problems.push({ file, message: `cannot be read (${messageOf(error)}).` });
    }
  }
}
