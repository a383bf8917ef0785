import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Ledger } from '../../../bridge/hub/ledger';
import { Journal } from '../../../bridge/journal/journal';
import { encode } from '../../../bridge/journal/records';
import { unreadableFile } from '../../../bridge/journal/remains';
import { setAside } from '../../../bridge/journal/salvage';
import { journalDir, verifyJournal } from '../../../bridge/journal/segments';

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
  expect(() => new Journal(dir).verify()).toThrow('000002.log is missing');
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
  ledger.finishRefill();
  expect(ledger.missing).toBe(1);
  expect(readFileSync(unreadableFile(home), 'utf8')).toContain('rot');
  expect([...ledger.after({})].map(({ changes }) => changes[0]?.payload)).toEqual([
    'text 1;',
    'text 2;',
    undefined,
    'text 4;',
    'text 5;',
  ]);
});

const rot = (path: string, text: string) =>
  writeFileSync(path, readFileSync(path, 'utf8').replace(text, text.toUpperCase()));

/** Twenty batches, most of them sealed, in a home whose ledger has seen them all. */
function settledHome() {
  filled(20, 1_000).close();
  const ledger = new Ledger(home, () => {});
  ledger.finishRefill();
  ledger.close();
}

test('a purge deletes the profile only once the journal is whole, even across a repair', () => {
  settledHome();
  rot(join(dir, '000001.log'), 'text 3;');
  const wipe = vi.fn();
  const purge = batch(21, { purges: ['u3'] });
  const damaged = new Ledger(home, wipe);
  damaged.admit([purge, batch(22)], undefined);
  damaged.admit([batch(23)], undefined);
  expect(damaged.problem).toMatchObject({ message: expect.stringContaining('finishes the purge') });
  damaged.close();

  setAside(home);
  const repairing = new Ledger(home, wipe);
  repairing.admit([...Array.from({ length: 20 }, (_, n) => batch(n + 1)), purge], undefined);
  repairing.close();
  const restarted = new Ledger(home, wipe);
  restarted.tidy();
  expect(wipe).not.toHaveBeenCalled();

  restarted.finishRefill();
  expect(restarted.missing).toBe(0);
  restarted.admit([batch(24)], undefined);
  restarted.close();
  expect(wipe).toHaveBeenCalledOnce();
  expect(allBytes()).not.toMatch(/text 3;/i);
  expect(existsSync(unreadableFile(home))).toBe(false);
});

test('a profile that cannot be deleted keeps the purge from ending, until it can', () => {
  settledHome();
  const wipe = vi.fn((done) => done()).mockImplementationOnce((done) => done(new Error('EBUSY')));
  const ledger = new Ledger(home, wipe);
  ledger.admit([batch(21, { purges: ['u3'] })], undefined);
  ledger.retry();
  expect(ledger.problem).toMatchObject({
    error: 'purge_unfinished',
    message: expect.stringContaining('EBUSY'),
  });
  ledger.insist();
  expect([ledger.problem, ledger.purgeDue]).toEqual([undefined, false]);
  ledger.close();
});

const open = (wipe = vi.fn()) => new Ledger(home, wipe);
const batches = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, n) => batch(from + n));
const cutLastLine = () =>
  writeFileSync(active, readFileSync(active, 'utf8').replace(/[^\n]*\n$/, ''));

test('a running hub mends its active file from memory, unless that was replaced by a newer one', () => {
  settledHome();
  const ledger = open();
  ledger.admit([batch(21)], undefined);
  cutLastLine();
  ledger.admit([batch(22)], undefined);
  rot(active, 'text 22;');
  ledger.patrol();
  expect(verifyJournal(dir)).toBe(22);

  appendFileSync(active, encode(batch(23)));
  expect([ledger.isWhole(), ledger.isGone]).toEqual([false, true]);
  ledger.close();
  expect(verifyJournal(dir)).toBe(23);
});

test('lost last lines are missing, even right after a kill, until a copy comes or the loss is accepted', () => {
  settledHome();
  // Never closed, so store.json knows nothing of these.
  open().admit(batches(21, 23), undefined);
  for (let n = 0; n < 3; n++) cutLastLine();

  const cut = open();
  expect(cut).toMatchObject({ refillDue: true, missing: 3, retired: ['a'] });
  expect(cut.isWhole()).toBe(false);
  // It was acknowledged, though its engine never heard so.
  cut.recover([batch(21, { local: { lease: cut.newEpoch() } })]);
  cut.finishRefill();
  cut.close();
  expect(allBytes()).toContain('text 21;');

  const later = open();
  expect(later.wanted).toEqual([{ replica: 'a', from: 22, to: 23 }]);
  later.finishRefill();
  later.acceptLoss();
  later.close();
  expect(open()).toMatchObject({ refillDue: false, missing: 0 });
  cutLastLine();
  expect(open().missing).toBe(1);
});

test.each([
  ['flipped bytes', (path) => ['text 2;', 'text 3;'].forEach((text) => rot(path, text))],
  ['a lost newline', (path) => writeFileSync(path, readFileSync(path, 'utf8').replace('\n', ' '))],
  ['a cut', (path) => writeFileSync(path, readFileSync(path).subarray(0, 200))],
  [
    'another segment in its place',
    (path) => writeFileSync(path, readFileSync(join(dir, '000002.log'))),
  ],
  ['no file', (path) => rmSync(path)],
])('a segment with %s is found, and mended from two browsers before a purge ends', (_, damage) => {
  settledHome();
  const wipe = vi.fn();
  const ledger = open(wipe);
  damage(join(dir, '000001.log'));
  ledger.patrol();
  const [{ from, to }] = ledger.wanted;
  expect(ledger.problem).toMatchObject({ error: 'journal_damaged' });
  expect(seqs(ledger.after({ a: to }))).toEqual(seqs(batches(to + 1, 20)));
  ledger.admit([batch(21, { purges: ['u2'] })], undefined);

  ledger.recover([batch(to)]);
  expect(wipe).not.toHaveBeenCalled();
  ledger.recover(batches(from, 20));
  expect(ledger).toMatchObject({ problem: undefined, missing: 0, mended: to - from + 1 });
  expect(wipe).toHaveBeenCalledOnce();
  expect(seqs(ledger.after({}))).toEqual(seqs(batches(1, 21)));
  expect(verifyJournal(dir)).toBe(21);
  expect(allBytes()).not.toMatch(/text 2;/i);
});

test('what a repair lost stays missing with its remains, through a purge, until a browser has it', () => {
  settledHome();
  rot(join(dir, '000001.log'), 'text 3;');
  setAside(home);
  const repaired = open();
  repaired.finishRefill();
  repaired.admit([batch(21, { purges: ['u9'] })], undefined);
  repaired.close();
  for (const file of ['store.json', 'store.live']) rmSync(join(home, file));

  const ledger = open();
  ledger.finishRefill();
  expect([ledger.missing, existsSync(unreadableFile(home))]).toEqual([1, true]);
  expect(ledger.recover([...ledger.after({})])).toEqual([]);
  expect(ledger.recover(batches(1, 5))).toMatchObject([{ request: 'r3', restores: { seq: 3 } }]);
  expect([ledger.missing, existsSync(unreadableFile(home))]).toEqual([0, false]);
  expect(ledger.restore([{ replica: 'a', seq: 4 }])).toMatchObject([{ request: 'r4' }]);
});

test('any damage to store.json is mended, and makes up no loss', () => {
  const first = open();
  first.admit([batch(1, { local: { numbers: [['u1', 7]] } })], undefined);
  first.finishRefill();
  first.close();
  const path = join(home, 'store.json');
  const sound = readFileSync(path, 'utf8');
  const flips = Array.from({ length: sound.length >> 2 }, (_, n) => {
    const bytes = Buffer.from(sound);
    bytes[4 * n] ^= 0x02;
    return bytes;
  });
  const { store } = first;
  for (const text of [...flips, '', 'null', '[]', '{"store":5,"numberFloor":"x"}']) {
    writeFileSync(path, text);
    rmSync(join(home, 'store.live'));
    const ledger = open();
    expect(ledger, String(text)).toMatchObject({ store, numberFloor: 7, missing: 0 });
    ledger.finishRefill();
    ledger.close();
    expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({ store, numberFloor: 7 });
  }
});

test('an unlisted segment is deleted only if the journal has its records', () => {
  filled(3).close();
  const before = readFileSync(active);
  const journal = new Journal(dir, 0);
  journal.tidy();
  writeFileSync(active, before);
  journal.close();
  new Journal(dir).close();
  expect(readdirSync(dir)).toEqual(['active.log']);

  writeFileSync(join(dir, '000001.log'), [1, 2, 3, 4].map((seq) => encode(batch(seq))).join(''));
  for (const open of [() => new Journal(dir), () => verifyJournal(dir)])
    expect(open).toThrow('does not list');
  setAside(home);
  expect(seqs(new Ledger(home, () => {}).finishRefill())).toEqual([1, 2, 3, 4]);
});

test('a repair takes each record from whichever set-aside journal has it sound', async () => {
  for (const text of ['text 2;', 'text 4;']) {
    filled(5).close();
    rot(active, text);
    setAside(home);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  const ledger = open();
  ledger.finishRefill();
  expect(ledger.missing).toBe(0);
  expect(allBytes().match(/text \d;/g)).toHaveLength(5);
});

test('a repair counts a lost last record, even if nothing else remembers it', () => {
  filled(5).close();
  rot(active, 'text 5;');
  setAside(home);
  const ledger = open();
  ledger.finishRefill();
  expect(ledger.missing).toBe(1);
});
