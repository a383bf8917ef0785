import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { messageOf } from '../../src/lib/shared/errors';
import { embedderOf, JUDGE, specOf } from '../../src/lib/shared/catalog';
import { lastBrowser } from '../browser/choice';
import { findBrowsers, whyNoBrowser } from '../browser/find';
import { withHub } from '../client';
import { openHome, readConfig, type Config } from '../config';
import { ensureHub } from '../connect';
import { defaultFolders, homeAdvice, otherHomes } from '../default-folders';
import { damagedFiles } from '../hub/downloads';
import { browserShortage } from '../setup/browser';
import { checkSetUp } from '../setup/clients';
import { checkDatabase, checkJournal } from './doctor-data';
import { describeDownload, stopIfRunning } from './lifecycle';
import { offerPurges, storedSecrets } from './purge';
import { counted } from '../../src/lib/shared/transfer';
import { confirm, plainLine, type Flags } from '../terminal';

/** Gives what it found, or throws what is wrong and how to mend it. */
type Check = (config: Config, flags: Flags) => string | Promise<string>;

const CHECKS: Record<string, Check> = {
  Node() {
    const { node } = process.versions;
    if (node.localeCompare('20.19', 'en', { numeric: true }) < 0)
      throw new Error(`${node} is too old. Install Node 20.19 or later.`);
    return node;
  },

  Home(config) {
    openHome(config);
    const others = config.home === defaultFolders().home ? otherHomes(config.home) : [];
    if (others.length > 0) {
      throw new Error(
        `${config.home} is in use, and lacks the memories in ${others.join(' and ')}. Close your agents and run \`memora stop\`. ` +
          'With MEMORA_HOME set to such a folder, run `memora export > other.json` and `memora stop`. Then unset it, run `memora import other.json`, and move that folder away.',
      );
    }
    return [config.home, homeAdvice(config.home) ?? []].flat().join('. ');
  },

  'Set-up': checkSetUp,

  async Port(config) {
    (await ensureHub(config)).socket.close();
    return `the hub answers at ${config.url}`;
  },

  Journal: checkJournal,
  'Round trip': checkDatabase,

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

  async Models(config, { repair }) {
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

export async function doctor(flags: Flags): Promise<void> {
  const config = readConfig();
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      console.log(`ok    ${name}: ${await check(config, flags)}`);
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
