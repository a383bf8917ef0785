/**
 * Repairing a journal: it is set aside, the browsers refill a new one, and then the sound records
 * that no browser had are added from the old.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FORMAT_VERSION, type Batch, type VersionVector } from '../../src/lib/shared/batch';
import { replaceFile } from '../files';
import { decode } from './records';
import { journalDir, type Header } from './segments';

const asideDir = (home: string): string => join(home, 'journal-damaged');

/** The lines that could not be read, for a person to look through. A purge deletes it. */
export const unreadableFile = (home: string): string => join(home, 'journal-unreadable.txt');

/** The hub must not be running. */
export function setAside(home: string): void {
  mkdirSync(asideDir(home), { recursive: true, mode: 0o700 });
  renameSync(journalDir(home), join(asideDir(home), String(Date.now())));
}

export function salvageDue(home: string): boolean {
  return existsSync(asideDir(home));
}

/** The set-aside batches that follow `held`, with a void one in the place of each that is lost. */
export function salvage(
  home: string,
  held: VersionVector,
): { batches: Batch[]; lost: number; unreadable: string[] } {
  const vector = { ...held };
  const result = { batches: [] as Batch[], lost: 0, unreadable: [] as string[] };
  // The numbered segments sort before `active.log`.
  const files = readdirSync(asideDir(home), { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.log'),
  );
  for (const file of files.sort()) {
    const { records, damaged } = decode<Batch | Header>(readFileSync(join(asideDir(home), file)));
    result.unreadable.push(...damaged.map(({ text }) => text));
    for (const batch of records.filter((record) => 'replica' in record)) {
      const { replica, hlc, at } = batch;
      for (let seq = (vector[replica] ?? 0) + 1; seq < batch.seq; seq++) {
        result.batches.push({
          v: FORMAT_VERSION,
          replica,
          seq,
          hlc,
          at,
          request: `lost ${replica} ${seq}`,
          tool: 'repair',
          changes: [],
          voided: true,
        });
        result.lost += 1;
      }
      if (batch.seq <= (vector[replica] ?? 0)) continue;
      result.batches.push(batch);
      vector[replica] = batch.seq;
    }
  }
  return result;
}

export function finishSalvage(home: string, unreadable: string[]): void {
  if (unreadable.length > 0) replaceFile(unreadableFile(home), unreadable.join('\n'));
  rmSync(asideDir(home), { recursive: true });
}
