/** Finds and reads what `memora import` was pointed at. What the files mean is the engine's business. */
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findIn, type Found, type Target } from '../../src/lib/protocol/files/find';
import { messageOf } from '../../src/lib/shared/errors';
import { checkImportSize } from '../../src/lib/shared/limits';
import { isRuleFile } from '../../src/lib/shared/rule-files';
import { describeRemark, type InputFile, type Remark } from '../../src/lib/shared/transfer';
import { plainLine } from '../terminal';
import { pathFrom } from './disk-tree';
import { allFollowed, type Followed, type FollowedTarget } from './followed';
import { autoMemoryOf, type Place } from './places';
import { Root, topOf } from './root';
import { readFollowed } from './rule-files';

export interface FindOptions {
  as?: 'facts' | 'documents';
  /** The project that is named for a folder's files, if any is. */
  projectFor?(root: Root): string | undefined;
}

export interface Gathered {
  files: InputFile[];
  problems: Remark[];
  notes: Remark[];
  /** What to follow once the files are imported. */
  followed: Followed[];
}

const READ_ATTEMPTS = 5;
/** An agent's own notes, which are no rules. */
const NOTES = /(?:^|\/)(?:MEMORY[^/]*|memory\/[^/]*|memory\.md)$/;

export async function findFiles(
  given: string,
  home: string,
  options: FindOptions = {},
): Promise<Gathered> {
  const target = resolve(given);
  const stats = statSync(target, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file or folder "${given}".`);
  const gatherer = new Gatherer(home, options);
  const { gathered } = gatherer;
  if (stats.isFile() || stats.isDirectory()) await gatherer.take(target, stats.isDirectory());
  else gathered.files.push({ path: basename(target), bytes: readFileSync(target) });

  if (gathered.files.length > 0) return gathered;
  const causes = [...gathered.problems, ...gathered.notes].map(describeRemark);
  const lacks = `"${given}" holds no readable Markdown file, rule file, memories.db or memory.jsonl.`;
  throw new Error([lacks, ...causes].map(plainLine).join('\n'));
}

class Gatherer {
  readonly gathered: Gathered = { files: [], problems: [], notes: [], followed: [] };
  readonly #autoMemories = new Map<string, Place>();
  #size = 0;

  constructor(
    private readonly home: string,
    private readonly options: FindOptions,
  ) {}

  async take(whole: string, isFolder: boolean): Promise<void> {
    const folder = isFolder ? whole : dirname(whole);
    const top = topOf(folder);
    const root = new Root(this.home, top);
    const chosen = join(root.folder, pathFrom(top, folder));
    const path = pathFrom(top, whole);
    const { as, projectFor } = this.options;
    const asRules = as === 'facts' && !isFolder && !NOTES.test(pathFrom(dirname(folder), whole));
    const target = { path, isFolder, ...(asRules && { asRules }) };

    const found = await findIn(root.tree, [target]);
    const project = projectFor?.(root);
    const followed = as === 'documents' ? [] : await this.#follow(root, target, found, project);
    for (const { path, scope } of found.files) {
      if (!followed.includes(path))
        this.#read(root, path, { ...root.place(path, chosen), project, scope });
    }
    for (const kind of ['problems', 'notes'] as const) {
      for (const remark of found[kind])
        this.gathered[kind].push({ ...remark, file: root.place(remark.file, chosen).path });
    }
    for (const inner of found.repositories) await this.take(join(root.folder, inner), true);
  }

  /** Takes the target's rule files, and what has changed among those followed before. Gives their paths. */
  async #follow(root: Root, target: Target, found: Found, project?: string): Promise<string[]> {
    const held = allFollowed(this.home).find(
      (one) => one.root === root.folder && one.project === project,
    );
    if (!held && found.ruleFiles.length === 0) return [];
    const added = targetsToFollow(root, target, found);
    const targets = new Map([...(held?.targets ?? []), ...added].map((one) => [one.path, one]));
    const { files, changed, next } = await readFollowed(root, {
      root: root.folder,
      repository: root.checkout && { folder: root.checkout.folder, inode: root.checkout.inode },
      project,
      targets: [...targets.values()],
      hashes: held?.hashes ?? {},
    });
    this.gathered.followed.push(next);
    const due = new Set([...found.files.map(({ path }) => path), ...changed]);
    for (const [path, file] of files) if (due.has(path)) this.gathered.files.push(file);
    return [...files.keys()];
  }

  #read(root: Root, path: string, place: Omit<InputFile, 'bytes'>): void {
    const { files, problems, notes } = this.gathered;
    const whole = join(root.folder, path);
    const folder = dirname(whole);
    if (!this.#autoMemories.has(folder)) {
      this.#autoMemories.set(folder, autoMemoryOf(folder, this.home));
      const message = this.#autoMemories.get(folder)!.note;
      if (message && !place.project) notes.push({ file: dirname(place.path), message });
    }
    try {
      checkImportSize((this.#size += statSync(whole).size));
      const [bytes, wal] = readWithWal(whole);
      files.push({
        ...place,
        checkout: this.#autoMemories.get(folder)!.checkout ?? place.checkout,
        bytes,
      });
      if (wal) files.push({ path: `${place.path}-wal`, bytes: wal });
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      problems.push({ file: place.path, message: `cannot be read (${messageOf(error)}).` });
    }
  }
}

function targetsToFollow(
  { checkout }: Root,
  target: Target,
  { ruleFiles }: Found,
): FollowedTarget[] {
  // A plain folder may be huge, and its rules are looked at in the conversations of every project.
  if (target.isFolder)
    return checkout ? [target] : ruleFiles.map((path) => ({ path, isFolder: false }));
  const inPlace = isRuleFile(target.path) && (checkout || target.path.includes('/'));
  return ruleFiles.length > 0 ? [{ ...target, loose: !inPlace }] : [];
}

/** A running server may move pages from the log into the database between the two reads. */
function readWithWal(given: string): [Uint8Array, Uint8Array?] {
  // The log lies beside the file itself, not beside a link to it.
  const path = realpathSync(given);
  for (let attempt = 0; attempt < READ_ATTEMPTS; attempt += 1) {
    const before = statSync(path).mtimeMs;
    const bytes = readFileSync(path);
    if (!statSync(`${path}-wal`, { throwIfNoEntry: false })) return [bytes];
    const wal = readFileSync(`${path}-wal`);
    if (statSync(path).mtimeMs === before) return [bytes, wal];
  }
  throw new Error(
    `${basename(path)} keeps changing. Stop the program that writes it, and try again.`,
  );
}
