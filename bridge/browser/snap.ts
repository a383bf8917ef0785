/** A Snap may not write to hidden folders, such as the one that holds the home. */
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

export const isSnap = (program: string): boolean => program.includes('/snap/bin/');

/** Moves the profile to the Snap's own folder, and leaves a link in its place. */
export function moveProfileToSnap(link: string, program: string, user = homedir()): void {
  if (lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const common = join(user, 'snap', basename(program), 'common');
  mkdirSync(common, { recursive: true });
  const profile = mkdtempSync(join(common, 'memora-'));
  try {
    if (existsSync(link)) cpSync(link, profile, { recursive: true, verbatimSymlinks: true });
  } catch (error) {
    rmSync(profile, { recursive: true, force: true });
    throw error;
  }
  rmSync(link, { recursive: true, force: true });
  symlinkSync(profile, link);
}
