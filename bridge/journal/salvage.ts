/**
 * Repairing a journal: it is set aside, the browsers refill a new one, and then the sound records
 * that no browser had are added from the old.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch, VersionVector } from '../../src/lib/shared/batch';
import { isStandIn, standIn } from '../../src/lib/shared/lost';
import { readIfThere, rename, replaceFile } from '../files';
import { decode } from './records';
import { unreadableFile } from './remains';
import { journalDir, keyOf, vectorOf, type Header } from './segments';

const asideDir = (home: string): string => join(home, 'journal-damaged');

/** The hub must not be running. */
export function setAside(home: string): void {
  mkdirSync(asideDir(home), { recursive: true, mode: 0o700 });
  rename(journalDir(home), join(asideDir(home), String(Date.now())));
}

export function salvageDue(home: string): boolean {
  return existsSync(asideDir(home));
}

export interface Salvage {
  /** Every set-aside batch that can be read. */
  sound: Batch[];
  /** Those that follow the held ones, with a stand-in for each that is lost between them. */
  following: Batch[];
  /** How far the set-aside files show the journal to have got. */
  reached: VersionVector;
  unreadable: string[];
}

export function salvage(home: string, held: VersionVector): Salvage {
  const { sound, unreadable, reached } = readAside(home);
  const vector = { ...held };
  const following: Batch[] = [];
  for (const batch of sound.values()) {
    const { replica } = batch;
    for (let seq = (vector[replica] ?? 0) + 1; seq <= batch.seq; seq++) {
      // A repair that was cut short leaves two journals, and one may have what the other lacks.
      following.push(sound.get(keyOf({ replica, seq })) ?? standIn({ replica, seq }, batch));
      vector[replica] = seq;
    }
  }
  // No later record shows that the last ones are missing, but their own remains may.
  for (const line of unreadable) {
    for (const [, replica, seq] of line.matchAll(/"replica":"([\w-]+)","seq":(\d+)/g)) {
      const last = Math.max(vector[replica!] ?? NaN, reached[replica!] ?? 0);
      if (Number(seq) === last + 1) reached[replica!] = last + 1;
    }
  }
  return { sound: [...sound.values()], following, reached, unreadable };
}

/** Deletes what was set aside, but for these lines. The new journal must have been verified. */
export function finishSalvage(home: string, unreadable: string[]): void {
  const earlier = readIfThere(unreadableFile(home))?.split('\n') ?? [];
  if (unreadable.length > 0)
    replaceFile(unreadableFile(home), [...new Set([...earlier, ...unreadable])].join('\n'));
  rmSync(asideDir(home), { recursive: true });
}

function readAside(
  home: string,
): { sound: Map<string, Batch> } & Pick<Salvage, 'unreadable' | 'reached'> {
  const sound = new Map<string, Batch>();
  const unreadable: string[] = [];
  const reached: VersionVector = {};
  const journals = readdirSync(asideDir(home), { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  for (const dir of journals.map(({ name }) => join(asideDir(home), name)).sort()) {
    // The numbered segments sort before `active.log`.
    for (const file of readdirSync(dir).sort()) {
      if (!file.endsWith('.log')) continue;
      const { records, damaged } = decode<Batch | Header>(readFileSync(join(dir, file)));
      for (const { text } of damaged) unreadable.push(text);
      for (const record of records) {
        if ('replica' in record) {
          const held = sound.get(keyOf(record));
          if (!held || isStandIn(held)) sound.set(keyOf(record), record);
        } else {
          for (const [replica, seq] of Object.entries(vectorOf(record.segments)))
            reached[replica] = Math.max(seq, reached[replica] ?? 0);
        }
      }
    }
  }
  return { sound, unreadable, reached };
}
