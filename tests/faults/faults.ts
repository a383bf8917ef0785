/** What can befall a machine. A fault gives false if there was nothing for it to strike. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { Journal } from '../../bridge/journal/journal';
import { killGroup, waitForExit } from '../../bridge/processes';
import { filesHolding } from '../support/store';
import { filesIn, type Machine } from './machine';

type Fault = (machine: Machine) => Promise<unknown>;

/** In place, as a disk would, and as is possible on a full one. */
function change(path: string, edit: (bytes: Buffer) => unknown) {
  const bytes = readFileSync(path);
  edit(bytes);
  writeFileSync(path, bytes, { flag: 'r+' });
}

/** A write may fail only for a cause that there is, and that it names. */
export async function write(machine: Machine, ...mayFail: string[]) {
  if (machine.isFull) mayFail.push('disk_full', 'storage_full');
  if (machine.isFull && machine.suspended.size > 0) mayFail.push('port_in_use');
  if (machine.damaged.has('journal')) mayFail.push('journal_damaged', 'journal_unwritable');
  if (machine.damaged.has('headless') || machine.damaged.has('tab'))
    mayFail.push('database_error', 'internal_error');
  const failure = await machine.write();
  if (failure) expect(mayFail, failure.message).toContain(String(failure.code));
}

/** Strikes among writes, or in the recovery from the last fault. */
function amidWrites(strike: (machine: Machine) => unknown, ...mayFail: string[]): Fault {
  return async (machine) => {
    let isStruck = false;
    const delay = machine.random() * machine.pick([10, 40, 400]);
    const writes = async () => {
      for (let n = 0; n < 4 && !isStruck; n++) await write(machine, ...mayFail);
    };
    const struck = sleep(delay).then(() => ((isStruck = true), strike(machine)));
    return (await Promise.all([struck, writes()]))[0];
  };
}

function kill(part: 'hub' | 'browser') {
  return (machine: Machine) => {
    const pid = machine.pidOf(part);
    return pid !== undefined && process.kill(pid, 'SIGKILL');
  };
}

function suspend(part: 'hub' | 'browser') {
  return (machine: Machine) => {
    const pid = machine.pidOf(part);
    if (pid === undefined) return false;
    machine.suspended.add(pid);
    return process.kill(pid, 'SIGSTOP');
  };
}

/** Ends the hub and its browser at once, as a power cut does. The disk keeps what it was given. */
async function halt(machine: Machine) {
  const [hub, browser] = [machine.pidOf('hub'), machine.pidOf('browser')];
  if (hub) process.kill(hub, 'SIGKILL');
  if (browser) killGroup(browser);
  for (const pid of [hub, browser]) if (pid) await waitForExit(pid, 10_000);
  // On a full disk, neither could write down its process id.
  if (machine.isFull) await machine.home.run(['stop']);
  return Boolean(hub);
}

function inJournal(which: RegExp, damage: (path: string, machine: Machine) => unknown): Fault {
  return async (machine) => {
    const files = machine.journalFiles().filter((path) => which.test(path));
    if (files.length === 0) return false;
    const path = machine.pick(files);
    await machine.destroy('journal', () => damage(path, machine));
  };
}

const SEALED = /\d\.log$/;
const ACTIVE = /active\.log$/;

function flipBytes(path: string, { random }: Machine) {
  change(path, (bytes) => {
    for (let n = 1 + Math.floor(random() * 6); n > 0; n--)
      bytes[Math.floor(random() * bytes.length)] ^= 1 << Math.floor(random() * 8);
  });
}

function cutLines(path: string, { random }: Machine) {
  const lines = readFileSync(path, 'latin1').split(/(?<=\n)/);
  truncateSync(path, lines.slice(0, Math.max(1, random() * lines.length)).join('').length);
}

/** Mostly the database itself, and otherwise any file that leads the browser to it. */
function damageStorage(profile: string, machine: Machine) {
  const files = filesIn(profile).filter(
    (path) => /File ?System|IndexedDB|WebStorage/.test(path) && statSync(path).size > 0,
  );
  const databases = files.filter((path) => readFileSync(path).indexOf('/memora.db') === 0);
  const path = machine.pick(databases.length > 0 && machine.random() < 0.75 ? databases : files);
  if (!path) return false;
  const { size } = statSync(path);
  const how = machine.pick(['garble', 'garble', 'zero', 'cut', 'delete']);
  const from = Math.floor(machine.random() * size);
  if (how === 'delete') rmSync(path);
  else if (how === 'cut') truncateSync(path, from);
  else {
    const noise = Buffer.from(Array.from({ length: 61 }, () => machine.random() * 256));
    const to = Math.min(size, from + machine.pick([500, 20_000, 200_000]));
    change(path, (bytes) => bytes.fill(how === 'zero' ? 0 : noise, from, to));
  }
}

async function fillDisk(machine: Machine) {
  if (!machine.ownDisk) return limitFiles(machine);
  machine.isFull = true;
  expect(() => {
    for (;;) appendFileSync(join(machine.dir, 'ballast'), Buffer.alloc(4_000_000));
  }).toThrow('ENOSPC');
  for (let n = 0; n < 3; n++) await write(machine);
}

/** The fallback for a full disk, where no file system can be mounted. It reaches the hub alone. */
async function limitFiles(machine: Machine) {
  await write(machine);
  const pid = machine.pidOf('hub');
  if (!pid || process.platform !== 'linux' || machine.damaged.size > 0) return false;
  execFileSync('prlimit', [`--pid=${pid}`, '--fsize=1:']);
  expect(await machine.write()).toMatchObject({ code: 'disk_full' });
  await machine.look();
  execFileSync('prlimit', [`--pid=${pid}`, '--fsize=unlimited:']);
}

async function purge(machine: Machine) {
  const [word, id] = machine.pick([...machine.acknowledged]) ?? [];
  if (!word) return false;
  machine.acknowledged.delete(word);
  const { code, stdout, stderr } = await machine.home.run(['purge', String(id), '--yes']);
  if (code !== 0) {
    const hasCause = machine.isFull || machine.damaged.size + machine.doomed.size > 0;
    return expect(hasCause || /may still be in/.test(stdout), stderr).toBe(true);
  }
  machine.purged.add(word);
  expect(filesHolding(machine.dir, ` ${word} `), 'a purge leaves no trace').toEqual([]);
}

/** With how often each is drawn. Those that make a call wait for many seconds are rare. */
export const FAULTS = {
  'kill the hub': [6, amidWrites(kill('hub'))],
  'kill the browser': [6, amidWrites(kill('browser'))],
  'kill the relay': [3, amidWrites((machine) => machine.killRelay(), '-32000', 'undefined')],
  halt: [4, halt],
  stop: [2, (machine) => machine.home.run(['stop'])],
  'suspend the hub': [0.7, amidWrites(suspend('hub'))],
  'suspend the browser': [0.5, amidWrites(suspend('browser'))],
  'suspend briefly': [
    4,
    amidWrites(async (machine) => {
      const isStruck = suspend(machine.pick(['hub', 'browser'] as const))(machine);
      await sleep(machine.random() * 600);
      machine.resume();
      return isStruck;
    }),
  ],

  'flip bytes in a segment': [9, inJournal(SEALED, flipBytes)],
  'cut a segment': [3, inJournal(SEALED, cutLines)],
  'delete a segment': [3, inJournal(SEALED, (path) => rmSync(path))],
  'flip bytes in the active file': [5, inJournal(ACTIVE, flipBytes)],
  'cut the active file': [6, inJournal(ACTIVE, cutLines)],
  'tear the active file': [
    2,
    inJournal(ACTIVE, (path, { random }) =>
      truncateSync(path, Math.floor(statSync(path).size * (0.5 + random() / 2))),
    ),
  ],
  'delete the active file': [1, inJournal(ACTIVE, (path) => rmSync(path))],
  'delete the journal': [
    2,
    inJournal(ACTIVE, (path) => rmSync(join(path, '..'), { recursive: true, maxRetries: 3 })),
  ],
  'damage store.json': [
    3,
    async (machine) => {
      const path = join(machine.dir, 'store.json');
      if (!existsSync(path)) return false;
      machine.pick([flipBytes, () => truncateSync(path, 9), () => rmSync(path)])(path, machine);
    },
  ],

  'garble a small file': [
    2,
    async (machine) => {
      const name = machine.pick(['browser.port', 'browser.json', 'journal/vectors.cache']);
      if (machine.isFull || !existsSync(join(machine.dir, name, '..'))) return false;
      writeFileSync(join(machine.dir, name), machine.pick(['', 'a:b:\0\0 {"', 'null', '[7]']));
    },
  ],

  'damage the profile': [
    6,
    async (machine) => {
      await halt(machine);
      return machine.destroy('headless', () =>
        damageStorage(join(machine.dir, 'browser'), machine),
      );
    },
  ],
  /** Chromium exits when it cannot put its socket there. A headless shell has none. */
  'jam the profile': [
    2,
    async (machine) => {
      await halt(machine);
      const socket = join(machine.dir, 'browser', 'SingletonSocket');
      if (machine.isFull || !existsSync(join(socket, '..'))) return false;
      rmSync(socket, { recursive: true, force: true });
      await machine.destroy('headless', () => mkdirSync(socket));
    },
  ],
  'delete the profile': [
    4,
    async (machine) => {
      await halt(machine);
      const profile = join(machine.dir, 'browser');
      await machine.destroy('headless', () => rmSync(profile, { recursive: true, force: true }));
    },
  ],
  'damage the tab’s storage': [
    5,
    async (machine) => {
      if (machine.suspended.size > 0) return false;
      const profile = join(machine.home.root, 'user');
      if (!existsSync(profile)) await machine.openTab();
      await machine.closeBrowser();
      const hit = await machine.destroy('tab', () => damageStorage(profile, machine));
      // It shows only when the tab is opened.
      if (machine.random() < 0.8) await machine.openTab();
      return hit;
    },
  ],
  'clear the tab’s site data': [
    3,
    async (machine) => {
      if (!machine.page) return false;
      const devtools = await machine.page.context().newCDPSession(machine.page);
      const everything = { origin: machine.home.url, storageTypes: 'all' };
      await machine.destroy('tab', () => devtools.send('Storage.clearDataForOrigin', everything));
    },
  ],
  'close the tab': [4, async (machine) => Boolean(machine.page) && machine.closeTab()],

  'fill the disk': [5, fillDisk],
  purge: [7, purge],
  repair: [3, (machine) => machine.home.run(['doctor', '--repair'])],
} satisfies Record<string, [number, Fault]>;

/** What else happens between the faults. */
export const CHORES = {
  write: [10, async (machine) => void (await write(machine), await write(machine))],
  look: [4, (machine) => machine.look().catch(() => undefined)],
  'open a tab': [4, (machine) => machine.suspended.size === 0 && machine.openTab()],
  'free the disk': [3, (machine) => machine.freeDisk()],
  /** As the hub does at 4 MB. */
  seal: [
    4,
    async (machine) => {
      if (machine.damaged.has('journal') || machine.isFull) return;
      await machine.home.run(['stop']);
      const journal = new Journal(join(machine.dir, 'journal'), 0);
      if (!journal.erasureDue) journal.tidy();
      journal.close();
    },
  ],
} satisfies Record<string, [number, (machine: Machine) => unknown]>;
