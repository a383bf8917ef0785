/** What the build left beside the bridge. */
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Build } from '../src/lib/protocol/messages';
import type { FileAccess } from '../src/lib/shared/calls';

export interface ToolEntry {
  name: string;
  description: string;
  effect: 'reads' | 'writes' | 'destroys';
  audience: 'core' | 'all' | 'people';
  files?: FileAccess;
  inputSchema: { type: 'object' };
}

// Every file of the bundle lies in `dist/bridge`.
const inDist = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const APP_DIR = inDist('app');
export const ENTRY = inDist('bridge/memora.js');

export function readBuild(): Build {
  return JSON.parse(readFileSync(inDist('build.json'), 'utf8')) as Build;
}

export function readTools(): ToolEntry[] {
  return JSON.parse(readFileSync(inDist('tools.json'), 'utf8')) as ToolEntry[];
}

export function readFileAccess(): Map<string, FileAccess | undefined> {
  return new Map(readTools().map(({ name, files }) => [name, files]));
}

export function isNewer(build: Build, than: Build): boolean {
  // This first, since a process's first comparison by locale takes milliseconds.
  if (build.version === than.version) return build.id !== than.id && build.builtAt > than.builtAt;
  return build.version.localeCompare(than.version, 'en', { numeric: true }) > 0;
}
