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
import { setAside, unreadableFile } from '../../../bridge/journal/salvage';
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

const rot = (path: string, text: string) =>
  writeFileSync(path, readFileSync(path, 'utf8').replace(text, text.toUpperCase()));

/** Twenty batches, most of them sealed, in a home whose ledger has seen them all. */
function settledHome() {
  filled(20, 1_000).close();
  new Ledger(home, () => {}).close();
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

  expect(restarted.finishRefill().repair).toEqual({ lost: 0, unreadable: 0 });
  restarted.admit([batch(24)], undefined);
  restarted.close();
  expect(wipe).toHaveBeenCalledOnce();
  expect(allBytes()).not.toMatch(/text 3;/i);
  expect(existsSync(unreadableFile(home))).toBe(false);
});

test('a journal that lost its last lines is not whole until the profile has been heard', () => {
  settledHome();
  const grown = new Ledger(home, () => {});
  grown.admit([batch(21)], undefined);
  expect(grown.isWhole()).toBe(true);
  writeFileSync(active, readFileSync(active, 'utf8').replace(/[^\n]*\n$/, ''));
  expect(grown.isWhole()).toBe(false);
  grown.close();

  const cut = new Ledger(home, () => {});
  expect([cut.refillDue, cut.isWhole()]).toEqual([true, false]);
  cut.finishRefill();
  expect(cut.isWhole()).toBe(true);
  cut.close();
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
  expect(seqs(new Ledger(home, () => {}).finishRefill().batches)).toEqual([1, 2, 3, 4]);
});

test('a repair takes each record from whichever set-aside journal has it sound', async () => {
  for (const text of ['text 2;', 'text 4;']) {
    filled(5).close();
    rot(active, text);
    setAside(home);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  expect(new Ledger(home, () => {}).finishRefill().repair).toEqual({ lost: 0, unreadable: 2 });
  expect(allBytes().match(/text \d;/g)).toHaveLength(5);
});

test('a repair counts a lost last record', () => {
  filled(5).close();
  new Ledger(home, () => {}).close();
  rot(active, 'text 5;');
  setAside(home);
  expect(new Ledger(home, () => {}).finishRefill().repair).toEqual({ lost: 1, unreadable: 1 });
});
