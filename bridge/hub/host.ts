import { statfsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, type Failure } from '../../src/lib/shared/errors';
import { HEADLESS_PATH } from '../../src/lib/protocol/messages';
import { BrowserChoice } from '../browser/choice';
import { isUsersApp, whyNoBrowser } from '../browser/find';
import { deleteProfile, hasProfile, HeadlessBrowser, killOrphan } from '../browser/headless';
import { openDefaultBrowser } from '../browser/open-default';
import { clearScratch, startApart, startsAfresh } from '../browser/trial';
import type { Config } from '../config';
import { readIfThere, replaceFile } from '../files';
import type { Gate } from './gate';
import { log } from './log';

export interface HostEvents {
  /** The browser has gone. If it is still needed, `ensure` must be called again. */
  ended(): void;
  /** No engine can be had. */
  gaveUp(failure: Failure): void;
  /** Whether the profile holds nothing that the journal lacks. */
  profileIsSpare(): boolean;
  /** Sets a copy of the profile aside. */
  copyProfile(): void;
  /** The profile keeps the browser from starting. False if it was not replaced. */
  profileFails(): boolean;
}

const JOIN_MS = 60_000;
/** How long a browser may stay mute while there is another to try. */
const MUTE_MS = 15_000;
const MAX_FAILED_STARTS = 2;
/** A browser that is killed or crashes may do better next time, but a call cannot wait for ever. */
const MAX_ENDS_UNSERVED = 30;
/** How long a default browser gets to open the app. */
const TAB_MS = 20_000;
/** With less than this, a browser that opens its profile may damage it. */
const LEAST_FREE_BYTES = 4_000_000;
/** How long the profile is left alone after it could not be written, though the disk has room. */
const SPARE_MS = 10 * 60_000;

/** Provides an engine when no tab does: a headless browser, or failing that the user's own. */
export class Host {
  #browser: HeadlessBrowser | undefined;
  #program = '';
  readonly #choice: BrowserChoice;
  /** Starts and wipes run in this order, so that none meets the profile half-way through another. */
  #steps: Promise<void>;
  #starting = false;
  #joinTimer: NodeJS.Timeout | undefined;
  #failedStarts = 0;
  #endsUnserved = 0;
  #askedForTab = false;
  /** Until an engine serves again, so that a fault elsewhere costs only one profile. */
  #hasBlamedProfile = false;
  #hasCopiedProfile = false;
  #closed = false;
  #isSpare = false;
  #spareUntil = 0;

  constructor(
    private readonly config: Config,
    private readonly gate: Gate,
    private readonly events: HostEvents,
  ) {
    this.#choice = new BrowserChoice(config, () => events.profileIsSpare());
    this.#steps = killOrphan(config.home);
  }

  get pid(): number | undefined {
    return this.#browser?.pid;
  }

  /** Whether the running browser keeps its copy in memory, and has not opened the profile's. */
  get isSpare(): boolean {
    return this.#isSpare && this.#browser !== undefined;
  }

  get needsSpare(): boolean {
    return Date.now() < this.#spareUntil || !hasRoom(this.config.home);
  }

  /** Replaces a browser that cannot write to its profile. */
  useSpare(): void {
    this.#spareUntil = Date.now() + (hasRoom(this.config.home) ? SPARE_MS : 0);
    this.kill();
  }

  /** Resolves when what has been asked of it so far is done. */
  get settled(): Promise<void> {
    return this.#steps;
  }

  ensure(): void {
    if (this.#browser || this.#starting || this.#closed) return;
    this.#starting = true;
    this.#then(() => this.#start().finally(() => (this.#starting = false)));
  }

  /** The headless engine has connected. */
  joined(): void {
    clearTimeout(this.#joinTimer);
    this.#joinTimer = undefined;
    this.#failedStarts = 0;
  }

  served(): void {
    this.#endsUnserved = 0;
    this.#hasBlamedProfile = false;
    if (this.#browser && !this.#joinTimer) this.#choice.worked(this.#program);
  }

  /** A tab has connected, so asking for one worked and may be tried again. */
  tabJoined(): void {
    this.#askedForTab = false;
  }

  kill(): void {
    this.joined();
    this.#browser?.kill();
  }

  async stop(): Promise<void> {
    this.joined();
    await this.#browser?.close();
  }

  /** On macOS, a link would go to the headless copy of the user's browser, and be lost. */
  async makeWayForLink(): Promise<void> {
    if (isUsersApp(this.#program)) await this.stop();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.stop();
  }

  /** Deletes the profile, which refills at its next start. The journal must have been found whole. */
  wipe(remove = (): void => deleteProfile(this.config.home)): void {
    if (!this.#browser) return remove();
    const { ended } = this.#browser;
    this.kill();
    this.#then(async () => {
      await ended;
      remove();
    });
  }

  #then(step: () => Promise<void> | void): void {
    this.#steps = this.#steps.then(step).catch((error: unknown) => {
      log('the headless browser failed', error);
      this.events.gaveUp({
        error: 'no_engine',
        message: `The headless browser could not be started: ${messageOf(error)}. Run \`memora doctor\`.`,
      });
    });
  }

  async #start(): Promise<void> {
    if (this.#closed) return;
    const { home, browser: named } = this.config;
    const [executable, another] = this.#choice.candidates();
    if (!executable) return this.#fallBack(whyNoBrowser(named));
    const spare = (this.#isSpare = this.needsSpare);
    if (!spare) this.#dropProfileOfOtherPort();
    if (!spare && !this.#hasCopiedProfile && this.#choice.endangersProfile(executable)) {
      this.events.copyProfile();
      this.#hasCopiedProfile = true;
    }

    const link = this.gate.pairingLink(HEADLESS_PATH);
    // A full disk may have no room for a new folder, so the home's is tried first.
    const isApart = spare && this.#failedStarts > 0;
    const browser = isApart
      ? startApart(executable, home, link)
      : new HeadlessBrowser(executable, home, link, spare);
    log(`started ${executable} as ${browser.pid}${spare ? ', in memory for want of space' : ''}`);
    this.#browser = browser;
    this.#program = executable;
    let timedOut = false;
    const wait = (ms: number): void => {
      this.#joinTimer = setTimeout(() => {
        if (ms < JOIN_MS && browser.hasAnswered) return wait(JOIN_MS);
        timedOut = true;
        browser.kill();
      }, ms);
    };
    wait(another ? MUTE_MS : JOIN_MS);

    void browser.ended.then(({ killed, said }) => {
      const failed = this.#joinTimer !== undefined && (timedOut || !killed);
      log(`the browser ended: ${said}`);
      clearTimeout(this.#joinTimer);
      this.#browser = this.#joinTimer = undefined;
      if (isApart) this.#then(() => clearScratch(home));
      const hopeless = ++this.#endsUnserved >= MAX_ENDS_UNSERVED;
      if (hopeless || (failed && (++this.#failedStarts >= MAX_FAILED_STARTS || timedOut))) {
        this.#failedStarts = this.#endsUnserved = 0;
        const cause = `${executable} did not open the app: ${timedOut ? 'it timed out.' : said}`;
        // Another browser, or this one on a quieter machine, may yet read the only sound copy.
        const isLastHope = !another && !timedOut && !hopeless;
        this.#starting = true;
        this.#then(async () => {
          let causes: string | undefined;
          try {
            if (!(await this.#replacedProfile(executable, isLastHope)))
              causes = this.#choice.failed(executable, cause);
            if (causes !== undefined) await this.#fallBack(causes);
          } finally {
            this.#starting = false;
          }
          if (causes === undefined) this.events.ended();
        });
      } else this.events.ended();
    });
  }

  /** After a browser has failed to start. True if its profile was the cause, and is out of the way. */
  async #replacedProfile(executable: string, isLastHope: boolean): Promise<boolean> {
    const { home, url } = this.config;
    if (this.#closed || this.#hasBlamedProfile || this.needsSpare) return false;
    if (!isLastHope && !this.events.profileIsSpare()) return false;
    if (!(await startsAfresh(executable, home, `${url}/alive`)) || this.#closed) return false;
    log(`${executable} starts on an empty profile, but not on the home’s`);
    this.#hasBlamedProfile = true;
    return this.events.profileFails();
  }

  /** Opens the user's own browser, but not again and again if that brings no tab. */
  async #fallBack(cause: string): Promise<void> {
    const giveUp = (): void =>
      this.events.gaveUp({
        error: 'no_engine',
        message: `Memora needs a browser to run in. ${cause} Or open this link in any browser and keep the tab open: ${this.gate.pairingLink()}`,
      });
    if (this.#askedForTab) return giveUp();
    this.#askedForTab = true;
    if (!(await openDefaultBrowser(this.gate.pairingLink()))) return giveUp();
    for (const deadline = Date.now() + TAB_MS; this.#askedForTab && !this.#closed;) {
      if (Date.now() > deadline) return giveUp();
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }

  /** Storage belongs to an origin. A copy under another port would never hear of a purge. */
  #dropProfileOfOtherPort(): void {
    const path = join(this.config.home, 'browser.port');
    // A damaged file says nothing, and must not cost the profile.
    const last = /^\d+$/.exec(readIfThere(path) ?? '')?.[0];
    if (last === String(this.config.port)) return;
    if (last !== undefined && hasProfile(this.config.home) && !this.events.profileIsSpare()) {
      throw new Error(
        `the journal may lack what the profile holds, which opens on its own port only. Run \`memora stop\`, then \`MEMORA_PORT=${last} memora doctor --repair\``,
      );
    }
    if (last !== undefined) deleteProfile(this.config.home);
    replaceFile(path, String(this.config.port));
  }
}

function hasRoom(dir: string): boolean {
  try {
    const { bavail, blocks, bsize } = statfsSync(dir);
    // Some network file systems report no size at all.
    return blocks === 0 || bavail * bsize >= LEAST_FREE_BYTES;
  } catch {
    return true;
  }
}
