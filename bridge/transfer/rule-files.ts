/** Reads rule files from the disk. */
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { findIn } from '../../src/lib/protocol/files/find';
import type { RuleFile } from '../../src/lib/shared/repository';
import type { RuleScope } from '../../src/lib/shared/rule-files';
import type { InputFile } from '../../src/lib/shared/transfer';
import { diskTree, worktreeOf } from './disk-tree';
import { hashOf, type Followed } from './followed';
import type { Root } from './root';

/** Every file that a client reads as rules below `root`, with those that they include. Paths start there. */
export async function ruleFilesIn(root: string): Promise<RuleFile[]> {
  const tree = diskTree(realpathSync.native(root), worktreeOf(root) === root);
  const { files } = await findIn(tree, [{ path: '', isFolder: true }]);
  const rules: RuleFile[] = [];
  for (const { path, scope } of files) {
    const bytes = scope && (await tree.read(path).catch(() => undefined));
    if (bytes) rules.push({ path, scope, data: Buffer.from(bytes).toString('base64') });
  }
  return rules;
}

export interface Reading {
  /** By their path from the root. One that has gone is empty, which takes back what it said. */
  files: Map<string, InputFile>;
  changed: string[];
  /** What to save once they are imported. */
  next: Followed;
}

/** The followed files as they are now. */
export async function readFollowed(root: Root, followed: Followed): Promise<Reading> {
  const exists = (path: string): boolean => existsSync(join(root.folder, path));
  const targets = followed.targets.filter(({ path }) => exists(path));
  const found = await findIn(root.tree, targets);
  const files: Reading['files'] = new Map();
  const hashes: Followed['hashes'] = {};
  const take = (path: string, bytes: Uint8Array, scope: RuleScope): void =>
    void files.set(path, { ...root.place(path), project: followed.project, bytes, scope });

  for (const { path, scope } of found.files) {
    const bytes = scope && (await root.tree.read(path).catch(() => undefined));
    if (!bytes) continue;
    hashes[path] = hashOf(bytes);
    take(path, bytes, scope);
  }
  const discarded = followed.targets.some(({ path, loose }) => loose && !exists(path));
  for (const [path, hash] of Object.entries(followed.hashes)) {
    if (path in hashes || discarded) continue;
    // What cannot be read may still be there.
    if (found.problems.length > 0) hashes[path] = hash;
    else take(path, new Uint8Array(), []);
  }
  const changed = [...files.keys()].filter((path) => hashes[path] !== followed.hashes[path]);
  return {
    files,
    changed,
    next: { ...followed, targets: discarded ? targets : followed.targets, hashes },
  };
}
