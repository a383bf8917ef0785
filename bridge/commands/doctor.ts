import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MemoraError, messageOf } from '../../src/lib/shared/errors';
import { embedderOf, JUDGE, specOf } from '../../src/lib/shared/catalog';
import { lastBrowser } from '../browser/choice';
import { findBrowsers, whyNoBrowser } from '../browser/find';
import { withHub } from '../client';
import { openHome, readConfig, type Config } from '../config';
import { ensureHub, findHub, stopHub } from '../connect';
import { homeAdvice } from '../default-folders';
import { damagedFiles } from '../hub/downloads';
import { salvageDue, setAside, unreadableFile } from '../journal/salvage';
import { journalDir, verifyJournal } from '../journal/segments';
import { browserShortage } from '../setup/browser';
import { checkSetUp } from '../setup/clients';
import { resultOf } from '../../src/lib/shared/calls';
import { describeDownload, describeRebuild } from './lifecycle';
import { offerPurges, storedSecrets } from './purge';
import { counted } from '../../src/lib/shared/transfer';
import { confirm, plainLine } from '../terminal';

const PROGRESS_MS = 3_000;

/** Gives what it found, or throws what is wrong and how to mend it. */
type Check = (config: Config, repair: boolean) => string | Promise<string>;

const CHECKS: Record<string, Check> = {
  Node() {
    const { node } = process.versions;
    if (node.localeCompare('20.19', 'en', { numeric: true }) < 0)
      throw new Error(`${node} is too old. Install Node 20.19 or later.`);
    return node;
  },

  Home(config) {
    openHome(config);
    return [config.home, homeAdvice(config.home) ?? []].flat().join('. ');
  },

  'Set-up': checkSetUp,

  async Port(config) {
    (await ensureHub(config)).socket.close();
    return `the hub answers at ${config.url}`;
  },

  async Journal(config, repair) {
    const dir = journalDir(config.home);
    if (!existsSync(dir)) return 'none yet';
    try {
      const count = verifyJournal(dir);
      if (!salvageDue(config.home)) return `${count} transactions, all sound`;
    } catch (error) {
      if (!repair || !(error instanceof MemoraError) || error.code !== 'journal_damaged')
        throw error;
      await stopIfRunning(config);
      setAside(config.home);
    }
    return finishRepair(config);
  },

  async 'Round trip'(config) {
    for (;;) {
      const started = Date.now();
      const outcome = await withHub(config, (client) =>
        client.call({ tool: 'memory_verify_integrity', args: {}, project: '*', caller: 'script' }),
      );
      if ('failure' in outcome && outcome.failure.error === 'rebuilding') {
        console.log(`wait  Round trip: ${describeRebuild(Number(outcome.failure.percent))}`);
        await sleep(PROGRESS_MS);
        continue;
      }
      const { status, remediation } = resultOf<{ status: string; remediation: string }>(outcome);
      if (status !== 'ok') throw new Error(`The browser’s database is damaged. ${remediation}`);
      return `the engine answered in ${Date.now() - started} ms, and its database is sound`;
    }
  },

  // After the round trip, which has found out which one starts.
  Browser(config) {
    const found = findBrowsers(config);
    const path = found.find((program) => program === lastBrowser(config.home)) ?? found[0];
    if (!path)
      throw new Error(
        `${whyNoBrowser(config.browser)} Until then, agents are served only while a Memora tab is open.`,
      );
    // On Windows this flag opens a window.
    if (process.platform === 'win32') return path;
    const shortage = config.browser ? undefined : browserShortage(found);
    const advice = shortage ? `. ${shortage} \`memora setup --browser\` fetches another.` : '';
    return `${path} (${execFileSync(path, ['--version'], { encoding: 'utf8', stdio: 'pipe', timeout: 20_000 }).trim()})${advice}`;
  },

  async Models(config, repair) {
    const { models, settings } = await withHub(config, (client) => client.command('status'));
    const found: string[] = [];
    for (const id of [embedderOf(settings), JUDGE]) {
      const download = models[id]!;
      if (download.problem) {
        throw new Error(
          `${id}: ${download.problem}. Check the network, HTTPS_PROXY and HF_ENDPOINT; after changing one, run \`memora stop\`.`,
        );
      }
      const damaged = await damagedFiles(config.models, specOf(id)!);
      if (damaged.length > 0 && !repair)
        throw new Error(`${damaged[0]} has the wrong checksum. Run \`memora doctor --repair\`.`);
      for (const path of damaged) rmSync(path);
      if (damaged.length > 0) await stopIfRunning(config);
      found.push(
        `${id} ${damaged.length > 0 ? 'was damaged, and is fetched again with the next call' : describeDownload(id, download)}`,
      );
    }
    return found.join('; ');
  },
};

export async function doctor(repair: boolean): Promise<void> {
  const config = readConfig();
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      console.log(`ok    ${name}: ${await check(config, repair)}`);
    } catch (error) {
      console.log(`FAIL  ${name}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
  try {
    await checkSecrets(config);
  } catch (error) {
    console.log(`FAIL  Secrets: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

/** Only a warning, since a finding may be no secret. Not even `--repair` purges unasked. */
async function checkSecrets(config: Config): Promise<void> {
  const secrets = await storedSecrets(config);
  if (secrets.length === 0) return console.log('ok    Secrets: none found in the store');
  console.log(
    `warn  Secrets: found in ${counted(secrets.length, 'memory', 'memories')} stored earlier. They are masked when read, but still on disk. Rotate them, and purge:`,
  );
  for (const { id, project, kinds, excerpt, elsewhere } of secrets) {
    const where = elsewhere ? ', in its history, tags or metadata' : '';
    console.log(
      plainLine(`      memora purge ${id}  (${project}; ${kinds.join(', ')}${where})  ${excerpt}`),
    );
  }
  if (process.stdin.isTTY && process.stdout.isTTY && (await confirm('Go through them now?', false)))
    await offerPurges(
      config,
      secrets.map(({ id }) => id),
    );
}

/** The hub rebuilds a journal that has been set aside. */
async function finishRepair(config: Config): Promise<string> {
  const { repair } = await withHub(config, (client) => client.command('settled'));
  const lost = repair?.lost
    ? `${repair.lost} transactions were in no browser and are lost`
    : 'no transaction is known to be lost';
  const kept = repair?.unreadable
    ? ` The ${repair.unreadable} unreadable lines are in ${unreadableFile(config.home)}.`
    : '';
  return `rebuilt with ${verifyJournal(journalDir(config.home))} transactions; ${lost}.${kept}`;
}

async function stopIfRunning(config: Config): Promise<void> {
  const connection = await findHub(config);
  if (connection) await stopHub(connection);
}
