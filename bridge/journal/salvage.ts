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

export interface Salvage {
  /** The set-aside batches that follow those held, with a void one in the place of each that is lost. */
  batches: Batch[];
  lost: number;
  unreadable: string[];
  /** The memories that a purge had erased from every set-aside file. */
  erased: Set<string>;
}

const placeOf = (replica: string, seq: number): string => `${replica} ${seq}`;

export function salvage(home: string, held: VersionVector): Salvage {
  const { sound, unreadable, erased } = readAside(home);
  const vector = { ...held };
  const result: Salvage = { batches: [], lost: 0, unreadable, erased };
  for (const batch of sound.values()) {
    const { replica, hlc, at } = batch;
    for (let seq = (vector[replica] ?? 0) + 1; seq <= batch.seq; seq++) {
      // A repair that was cut short leaves two journals, and one may have what the other lacks.
      const found = sound.get(placeOf(replica, seq));
      if (!found) result.lost += 1;
      result.batches.push(
        found ?? {
          v: FORMAT_VERSION,
          replica,
          seq,
          hlc,
          at,
          request: `lost ${replica} ${seq}`,
          tool: 'repair',
          changes: [],
          voided: true,
        },
      );
      vector[replica] = seq;
    }
  }
  return result;
}

/** Deletes what was set aside. The new journal must have been verified. */
export function finishSalvage(home: string, unreadable: string[]): void {
  if (unreadable.length > 0) replaceFile(unreadableFile(home), unreadable.join('\n'));
  rmSync(asideDir(home), { recursive: true });
}

function readAside(
  home: string,
): { sound: Map<string, Batch> } & Pick<Salvage, 'unreadable' | 'erased'> {
  const sound = new Map<string, Batch>();
  const unreadable: string[] = [];
  let erased: string[] | undefined;
  const journals = readdirSync(asideDir(home), { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  for (const dir of journals.map(({ name }) => join(asideDir(home), name)).sort()) {
    let purged = new Set<string>();
    // The numbered segments sort before `active.log`.
    for (const file of readdirSync(dir).sort()) {
      if (!file.endsWith('.log')) continue;
      const { records, damaged } = decode<Batch | Header>(readFileSync(join(dir, file)));
      for (const { text } of damaged) unreadable.push(text);
      for (const record of records) {
        if (!('replica' in record)) purged = new Set(record.purged);
        else if (!sound.has(placeOf(record.replica, record.seq)))
          sound.set(placeOf(record.replica, record.seq), record);
      }
    }
    erased = (erased ?? [...purged]).filter((uid) => purged.has(uid));
  }
  return { sound, unreadable, erased: new Set(erased) };
}
