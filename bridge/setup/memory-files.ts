/** Finds the MEMORY.md files that agents have written before. */
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { claudeFolder } from './claude';
import { codexFolder } from './codex';
import { JsonFile } from './json-file';

const INDEX = 'MEMORY.md';

/** Paths for `memora import`. Claude Code's file is an index, so its whole folder is given. */
export function findMemoryFiles(clients: string[]): string[] {
  const folders = clients.includes('claude') ? claudeMemoryFolders() : [];
  const files = [
    resolve(INDEX),
    ...(clients.includes('codex') ? [join(codexFolder(), 'memories', INDEX)] : []),
  ];
  return [
    ...new Set(folders.filter((folder) => existsSync(join(folder, INDEX)))),
    ...files.filter((file) => existsSync(file) && !folders.includes(resolve(file, '..'))),
  ];
}

function claudeMemoryFolders(): string[] {
  const projects = join(claudeFolder(), 'projects');
  const names = existsSync(projects) ? readdirSync(projects).sort() : [];
  const chosen = new JsonFile(join(claudeFolder(), 'settings.json')).get(['autoMemoryDirectory']);
  return [
    ...names.map((name) => join(projects, name, 'memory')),
    ...(typeof chosen === 'string' ? [resolve(chosen.replace(/^~(?=[/\\])/, homedir))] : []),
  ];
}
