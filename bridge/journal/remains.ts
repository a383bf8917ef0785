/** What is left of damaged copies. It is kept for a person to look through while anything is missing. */
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

export const unreadableFile = (home: string): string => join(home, 'journal-unreadable.txt');
const damagedProfilesDir = (home: string): string => join(home, 'browser-damaged');

export function placeForProfile(home: string): string {
  mkdirSync(damagedProfilesDir(home), { recursive: true, mode: 0o700 });
  return join(damagedProfilesDir(home), String(Date.now()));
}

export function remainsIn(home: string): string[] {
  return [unreadableFile(home), damagedProfilesDir(home)].filter((path) => existsSync(path));
}

export function deleteRemains(home: string): void {
  for (const path of remainsIn(home)) rmSync(path, { recursive: true, force: true });
}
