/** A real hub and real browsers in a scratch home, without models, and a record of what they promised. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, type BrowserContext, type Page } from '@playwright/test';
import type { Agent, Home } from '../../bench/home';
import { seeded } from '../../bench/random';
import { withHub, type HubClient } from '../../bridge/client';
import { readConfig } from '../../bridge/config';
import { findHub } from '../../bridge/connect';
import { decode } from '../../bridge/journal/records';
import { commandLineOf } from '../../bridge/processes';
import { resultOf } from '../../src/lib/shared/calls';

const WORD = /w\d+zq/g;

export class Machine {
  readonly random: () => number;
  readonly dir: string;
  /** Whether the home is on a small file system of its own. That takes root, and Linux. */
  readonly ownDisk: boolean;

  /** The number that each acknowledged word was given, unless a purge of it was begun. */
  readonly acknowledged = new Map<string, number>();
  readonly attempted = new Set<string>();
  readonly purged = new Set<string>();
  /** The words whose last sound copy a fault has taken. */
  readonly doomed = new Set<string>();
  /** What each browser is known to hold. It may hold more. */
  readonly held = { headless: new Set<string>(), tab: new Set<string>() };
  /** What faults have done since the last check. */
  readonly damaged = new Set<'journal' | 'headless' | 'tab'>();
  readonly suspended = new Set<number>();
  isFull = false;

  page: Page | undefined;
  #browser: BrowserContext | undefined;
  #agent: Promise<Agent> | undefined;
  readonly #noModels = createServer((_, response) => response.writeHead(503).end());

  private constructor(
    readonly home: Home,
    private readonly launch: () => Promise<BrowserContext>,
    seed: number,
  ) {
    this.random = seeded(seed);
    this.dir = home.dir;
    mkdirSync(home.dir);
    const mount = ['-t', 'tmpfs', '-o', 'size=48m', 'tmpfs', home.dir];
    this.ownDisk = process.platform === 'linux' && spawnSync('mount', mount).status === 0;
  }

  static async start(home: Home, launch: () => Promise<BrowserContext>, seed: number) {
    const machine = new Machine(home, launch, seed);
    const server = machine.#noModels;
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    Object.assign(home.env, {
      MEMORA_MODELS: join(home.root, 'no-models'),
      HF_ENDPOINT: `http://127.0.0.1:${(server.address() as any).port}`,
      no_proxy: '127.0.0.1',
    });
    return machine;
  }

  async end() {
    this.resume();
    await this.closeBrowser();
    await this.home.stop();
    this.#noModels.close();
    if (this.ownDisk) spawnSync('umount', ['--lazy', this.dir]);
  }

  pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)]!;
  }

  agent() {
    return (this.#agent ??= this.home.agent());
  }

  async killRelay() {
    const { pid } = await this.agent();
    this.#agent = undefined;
    process.kill(pid, 'SIGKILL');
  }

  /** Only processes of this home are ever signalled. */
  pidOf(part: 'hub' | 'browser'): number | undefined {
    const file = join(this.dir, part === 'hub' ? 'hub.json' : 'browser.pid');
    const pid = Number(existsSync(file) && /\d+/.exec(readFileSync(file, 'utf8'))?.[0]);
    return pid > 0 && commandLineOf(pid).includes(part === 'hub' ? this.home.entry : this.dir)
      ? pid
      : undefined;
  }

  resume() {
    for (const pid of this.suspended) {
      const line = commandLineOf(pid);
      if (line.includes(this.home.entry) || line.includes(this.dir)) process.kill(pid, 'SIGCONT');
    }
    this.suspended.clear();
  }

  /** Stores one memory. Gives the failure, if the agent was told of one. */
  async write(): Promise<{ code: string; message: string } | undefined> {
    const word = `w${this.attempted.size + 1}zq`;
    this.attempted.add(word);
    try {
      const agent = await this.agent();
      const args = { content: `Shelf ${word} holds atlases`, response_mode: 'minimal' } as const;
      const { memory } = await agent.call('memory_create', args, { timeout: 120_000 });
      expect([...this.acknowledged.values()], 'a number is given once').not.toContain(memory.id);
      this.acknowledged.set(word, memory.id);
    } catch (error: any) {
      if (error.matcherResult) throw error;
      return error;
    }
  }

  /** Through a connection of the test's own, which costs no process. The hub must be running. */
  async ask<T>(work: (client: HubClient) => Promise<T>): Promise<T> {
    const config = readConfig(this.home.env);
    const connection = await findHub(config);
    if (!connection) throw new Error('The hub is not running.');
    return withHub(config, work, connection);
  }

  /** The words that an agent finds now, with their numbers. */
  async look(): Promise<[string, number][]> {
    await (await this.agent()).call('memory_list', { limit: 1 }, { timeout: 120_000 });
    const args = { limit: -1, follow: 'all', content_mode: 'full' };
    const [before, outcome, after] = await this.ask(
      async (client) =>
        [
          await client.command('status'),
          await client.call({ tool: 'memory_list', args, project: '*', caller: 'script' }),
          await client.command('status'),
        ] as const,
    );
    const found = resultOf<any>(outcome).memories.map(({ content, id }) => [
      /^Shelf (\w+) holds atlases$/.exec(content)?.[1] ?? content,
      id,
    ]);
    const kind = after.engine?.kind;
    const isSteady = JSON.stringify(before.engine) === JSON.stringify(after.engine);
    if (!kind || !isSteady || this.damaged.has(kind)) return found;
    if (kind === 'headless' && (this.isFull || after.headless?.inMemory)) return found;
    if (kind === 'headless') writeFileSync(this.#seal, '');
    this.held[kind] = new Set(found.map(([word]) => word));
    return found;
  }

  /** Runs a fault that destroys, and notes what it has left without a copy. */
  async destroy(what: 'journal' | 'headless' | 'tab', fault: () => unknown) {
    const before = this.copies();
    const outcome = await fault();
    this.damaged.add(what);
    if (what !== 'journal') this.held[what].clear();
    const after = this.copies();
    for (const word of before) if (!after.has(word)) this.doomed.add(word);
    return outcome;
  }

  /** The words that have a sound copy. */
  copies(but?: 'tab'): Set<string> {
    // The hub deletes the profile by itself after a purge.
    if (!existsSync(this.#seal)) this.held.headless.clear();
    const lines = this.journalFiles(['journal', 'journal-damaged']).flatMap((path) => {
      try {
        return decode<any>(readFileSync(path)).records.flatMap(({ changes = [] }) => changes);
      } catch {
        return [];
      }
    });
    const journalled = JSON.stringify(lines).match(WORD) ?? [];
    return new Set([...journalled, ...this.held.headless, ...(but ? [] : this.held.tab)]);
  }

  journalFiles(folders = ['journal']): string[] {
    return folders.flatMap((folder) =>
      filesIn(join(this.dir, folder)).filter((path) => path.endsWith('.log')),
    );
  }

  async openTab() {
    if (this.page) return;
    const link = await this.home.link();
    this.page = await (this.#browser ??= await this.launch()).newPage();
    await this.page.goto(link);
    // It serves, or says why not.
    const alert = this.page.getByRole('alert').filter({ hasText: /journal|damaged/ });
    const isSettled = async () =>
      (await this.ask((client) => client.command('status'))).engine?.kind === 'tab' ||
      (await alert.count()) > 0;
    await expect.poll(() => isSettled().catch(() => true), { intervals: [200] }).toBe(true);
  }

  async closeTab() {
    await this.page?.close();
    this.page = undefined;
  }

  async closeBrowser() {
    await this.#browser?.close();
    this.page = this.#browser = undefined;
  }

  freeDisk() {
    rmSync(join(this.dir, 'ballast'), { force: true });
    this.isFull = false;
  }

  get #seal() {
    return join(this.dir, 'browser', 'seen');
  }
}

export function filesIn(dir: string): string[] {
  try {
    return readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .sort();
  } catch {
    return [];
  }
}
