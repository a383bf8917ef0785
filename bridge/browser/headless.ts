import { spawn, type ChildProcess } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { readIfThere } from '../files';
import { commandLineOf, isAlive, killGroup, waitForExit } from '../processes';
import { isShell } from './find';
import { isSnap, moveProfileToSnap } from './snap';

const UNUSED_FEATURES = [
  'Translate',
  'MediaRouter',
  'OptimizationHints',
  'SpareRendererForSitePerProcess',
  // Even a headless window loads its address bar, in a renderer of 50 MB.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIReloadButton',
  'InitialWebUI',
  'PreloadTopChromeWebUI',
];

const FLAGS = [
  '--headless',
  // A pipe opens no port, keeps the pairing link out of the process list, and ends the browser with the hub.
  '--remote-debugging-pipe',
  '--no-startup-window',
  // On Windows, Chrome and Edge would otherwise start a copy of themselves, which lacks the pipe.
  '--do-not-de-elevate',
  '--edge-skip-compat-layer-relaunch',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-gpu',
  '--disable-software-rasterizer',
  // Each of these would be a process of its own, which costs 20 MB and slows the start.
  '--in-process-gpu',
  '--no-unsandboxed-zygote',
  '--enable-features=NetworkServiceInProcess2',
  '--window-size=200,200',
  '--disable-extensions',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-quic',
  '--disable-dev-shm-usage',
  '--disable-background-timer-throttling',
  '--disable-renderer-backgrounding',
  '--disable-backgrounding-occluded-windows',
  `--disable-features=${UNUSED_FEATURES.join()}`,
  // Nothing may leave the machine, whatever the browser would like to fetch.
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost',
  '--password-store=basic',
  '--use-mock-keychain',
  '--mute-audio',
];

/** It saves 10 MB and slows a refill a little, which only a whole browser has need of. */
const SMALL_HEAP = '--js-flags=--max-semi-space-size=4';

const CLOSE_MS = 3_000;

const profileEntry = (home: string): string => join(home, 'browser');
const pidFile = (home: string): string => join(home, 'browser.pid');

/** A Snap's is outside the home, which has a link to it. */
export function profileDir(home: string): string {
  const entry = profileEntry(home);
  const isLink = lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(home, readlinkSync(entry)) : entry;
}

export function hasProfile(home: string): boolean {
  return existsSync(profileDir(home)) && readdirSync(profileDir(home)).length > 0;
}

/** The browser must not be running. */
export function deleteProfile(home: string): void {
  rmSync(profileDir(home), { recursive: true, force: true, maxRetries: 10, retryDelay: 50 });
}

/** Ends a browser that a killed hub left behind, if its process id still means that browser. */
export async function killOrphan(home: string): Promise<void> {
  const pid = Number(readIfThere(pidFile(home)));
  if (
    pid > 0 &&
    isAlive(pid) &&
    commandLineOf(pid).includes(`--user-data-dir=${profileDir(home)}`)
  ) {
    killGroup(pid);
    await waitForExit(pid, CLOSE_MS);
  }
  rmSync(pidFile(home), { force: true });
}

/** One run of a headless browser, on the home's own profile, showing one page. */
export class HeadlessBrowser {
  /** Resolves with how it ended, once nothing of it is left. */
  readonly ended: Promise<{ killed: boolean; said: string }>;
  /** Resolves if it has made the page, whatever becomes of that. */
  readonly opened: Promise<void>;
  /** False while it has said nothing on the pipe, which a policy can forbid. */
  hasAnswered = false;
  readonly #child: ChildProcess;

  /** `inMemory` opens the page in a private window, whose storage needs no disk. */
  constructor(executable: string, home: string, url: string, inMemory = false) {
    if (isSnap(executable)) moveProfileToSnap(profileEntry(home), executable);
    const profile = profileDir(home);
    mkdirSync(profile, { recursive: true, mode: 0o700 });
    // A killed browser leaves this, and after a change of host name the next one would obey it.
    rmSync(join(profile, 'SingletonLock'), { recursive: true, force: true });
    const flags = [...FLAGS, `--user-data-dir=${profile}`];
    if (!isShell(executable)) flags.push(SMALL_HEAP);
    if (process.getuid?.() === 0) flags.push('--no-sandbox');
    const child = spawn(executable, flags, {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.#child = child;

    let said = '';
    child.stderr!.on('data', (chunk: Buffer) => (said = (said + chunk.toString()).slice(-400)));
    for (const pipe of child.stdio.slice(3)) pipe!.on('error', () => undefined);
    this.opened = new Promise((open) => {
      (child.stdio[4] as Readable).on('data', (reply: Buffer) => {
        this.hasAnswered = true;
        if (reply.includes('"targetId"')) open();
      });
    });
    this.ended = new Promise((end) => {
      child.once('error', (error) => end({ killed: false, said: error.message }));
      child.once('exit', (code, signal) => {
        // Its helper processes would hold the profile's files a little longer.
        killGroup(child.pid!);
        rmSync(pidFile(home), { force: true });
        end({
          killed: signal === 'SIGKILL',
          said: `it exited with ${signal ?? code}. ${said.trim().split('\n').at(-1)}`.trim(),
        });
      });
    });
    if (inMemory) {
      child.stdio[4]!.once('data', (reply: Buffer) => {
        const [, browserContextId] = /"browserContextId":"(\w+)"/.exec(String(reply)) ?? [];
        if (browserContextId) this.#command('Target.createTarget', { url, browserContextId });
        else this.kill();
      });
      this.#command('Target.createBrowserContext', {});
    } else this.#command('Target.createTarget', { url });
    try {
      writeFileSync(pidFile(home), String(child.pid));
    } catch {
      // On a full disk it can still read, and the pipe still ends it with the hub.
    }
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  async close(): Promise<void> {
    this.#command('Browser.close', {});
    const timer = setTimeout(() => this.kill(), CLOSE_MS);
    await this.ended;
    clearTimeout(timer);
  }

  kill(): void {
    const { pid, exitCode, signalCode } = this.#child;
    if (pid !== undefined && exitCode === null && signalCode === null) killGroup(pid);
  }

  #command(method: string, params: object): void {
    (this.#child.stdio[3] as Writable).write(`${JSON.stringify({ id: 1, method, params })}\0`);
  }
}
