import {
  appendFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Ledger } from '../../bridge/hub/ledger';
import { Journal } from '../../bridge/journal/journal';
import { encode } from '../../bridge/journal/records';
import { setAside } from '../../bridge/journal/salvage';
import { journalDir, verifyJournal } from '../../bridge/journal/segments';

let home: string, dir: string, active: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'memora-journal-'));
  dir = journalDir(home);
  active = join(dir, 'active.log');
});
afterEach(() => rmSync(home, { recursive: true }));

const batch = (seq: number, extra = {}) => ({
  v: 1,
  replica: 'a',
  seq,
  hlc: seq,
  at: Date.now(),
  request: `r${seq}`,
  tool: 't',
  changes: [{ uids: [`u${seq}`], payload: `text ${seq};` }],
  ...extra,
});
const seqs = (batches) => [...batches].map(({ seq }) => seq);
const allBytes = () =>
  readdirSync(dir)
    .map((file) => readFileSync(join(dir, file), 'utf8'))
    .join('');

function filled(count: number, sealBytes?: number) {
  const journal = new Journal(dir, sealBytes);
  for (let seq = 1; seq <= count; seq++) {
    journal.append([batch(seq)]);
    journal.tidy();
  }
  return journal;
}

test('a tail torn at any byte is dropped, and the journal goes on', () => {
  filled(2).close();
  const sound = readFileSync(active);
  const record = encode(batch(3));
  for (let cut = 1; cut < record.length; cut += 7) {
    writeFileSync(active, sound + record.slice(0, cut));
    const journal = new Journal(dir);
    journal.append([batch(3)]);
    journal.close();
    expect(verifyJournal(dir)).toBe(3);
  }
});

test('a changed byte anywhere is reported, and the file is left as it is', () => {
  filled(3).close();
  const sound = readFileSync(active);
  for (let at = 0; at < sound.length; at++) {
    const damaged = Buffer.from(sound);
    damaged[at] ^= 0x01;
    writeFileSync(active, damaged);
    expect(() => new Journal(dir), `byte ${at}`).toThrow('The journal is damaged');
    expect(readFileSync(active).equals(damaged)).toBe(true);
  }
});

test('a missing record or segment is reported', () => {
  filled(20, 1_000).close();
  const segment = join(dir, '000002.log');
  writeFileSync(segment, readFileSync(segment, 'utf8').replace(/^.*\n/, ''));
  expect(() => [...new Journal(dir).after({})]).toThrow('000002.log holds');
  rmSync(segment);
  expect(() => new Journal(dir)).toThrow('000002.log is missing');
});

test('history is sealed away from start-up, and none of it is dropped', () => {
  filled(200, 10_000).close();
  expect(statSync(active).size).toBeLessThan(11_000);
  expect(seqs(new Journal(dir).after({}))).toEqual(Array.from({ length: 200 }, (_, n) => n + 1));

  // Neither opening nor a replica that is nearly up to date reads the old segments.
  writeFileSync(join(dir, '000001.log'), 'unreadable\n');
  expect(seqs(new Journal(dir).after({ a: 198 }))).toEqual([199, 200]);
});

test('a purge erases payloads and replies but no envelope, even if a crash comes between', () => {
  const journal = filled(20, 1_000);
  journal.append([
    batch(21, { local: { reply: 'quotes text 2;' } }),
    batch(22, { purges: ['u2'] }),
  ]);
  journal.close();
  expect(allBytes()).toContain('text 2;');

  const reopened = new Journal(dir);
  reopened.tidy();
  reopened.append([batch(23, { changes: [{ uids: ['u2'], payload: 'late text 2;' }] })]);
  expect(allBytes()).not.toContain('text 2;');
  expect(allBytes()).toContain('text 3;');
  expect(verifyJournal(dir)).toBe(23);
});

test('a journal of a newer format is refused untouched', () => {
  filled(0).close();
  writeFileSync(active, encode({ memoraJournal: 2 }));
  appendFileSync(active, 'a tail that this version cannot judge');
  expect(() => new Journal(dir)).toThrow('newer version');
  expect(readFileSync(active, 'utf8')).toContain('cannot judge');
});

test('the ledger voids what a deposed engine wrote, but not what refills a lost journal', () => {
  const ledger = new Ledger(home, () => {});
  const [old, present] = [ledger.newEpoch(), ledger.newEpoch()];
  const leases = [old, present, undefined, 'another-journal:1'];
  const { stored } = ledger.admit(
    leases.map((lease, n) => batch(n + 1, { local: { lease } })),
    present,
  );
  expect(stored.map(({ voided }) => voided)).toEqual([true, undefined, undefined, undefined]);
  expect(allBytes()).not.toContain('text 1;');
  ledger.close();
});

test('a purge stands even when its engine was deposed', () => {
  const ledger = new Ledger(home, () => {});
  ledger.admit(
    [batch(1), batch(2, { purges: ['u1'], local: { lease: ledger.newEpoch() } })],
    ledger.newEpoch(),
  );
  expect(allBytes()).not.toContain('text 1;');
});

test('the ledger refuses another store, even after the journal was deleted', () => {
  const ledger = new Ledger(home, () => {});
  ledger.welcome('first');
  ledger.admit([batch(1, { local: { numbers: [['u1', 7]] } })], undefined);
  ledger.close();
  rmSync(dir, { recursive: true });
  const fresh = new Ledger(home, () => {});
  expect(() => fresh.welcome('second')).toThrow('never merged');
  expect(fresh).toMatchObject({ store: 'first', numberFloor: 7, refillDue: true });
});

test('a repair keeps the sound records that no browser has, and counts the lost', () => {
  filled(5).close();
  writeFileSync(active, readFileSync(active, 'utf8').replace('text 3;', 'rot'));
  setAside(home);
  const ledger = new Ledger(home, () => {});
  ledger.admit([batch(1)], undefined);
  expect(ledger.finishRefill().repair).toEqual({ lost: 1, unreadable: 1 });
  expect([...ledger.after({})].map(({ changes }) => changes[0]?.payload)).toEqual([
    'text 1;',
    'text 2;',
    undefined,
    'text 4;',
    'text 5;',
  ]);
});
