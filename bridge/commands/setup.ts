import { messageOf } from '../../src/lib/shared/errors';
import { commandLine } from '../../src/lib/shared/format';
import { openHome, readConfig } from '../config';
import { parseFeatures } from '../hook/features';
import { applyAll } from '../setup/apply';
import { offerBrowser } from '../setup/browser';
import { CLIENTS } from '../setup/clients';
import { launchOf } from '../setup/launch';
import { findMemoryFiles } from '../setup/memory-files';
import { fetchModels } from '../setup/models';
import type { Request } from '../setup/plan';
import { confirm, plainLine, type Flags } from '../terminal';
import { offerToLearn } from './learn';
import { importPath } from './transfer';

/** Shows every change first. At a terminal it then asks, unless told `--yes`. */
export async function setup(named: string[], flags: Flags): Promise<void> {
  const config = readConfig();
  const names = clientsOf(named);
  const request: Request = {
    launch: launchOf(config),
    remove: flags.remove === true,
    force: flags.force === true,
    hooks: typeof flags.hooks === 'string' ? parseFeatures(flags.hooks, '--hooks') : undefined,
  };
  for (const warning of idleOptions(names, flags)) console.error(warning);
  const plans = names.map((name) => ({ ...CLIENTS[name]!, ...CLIENTS[name]!.plan(request) }));
  for (const { title, steps, notes = [] } of plans) {
    console.log(title);
    if (steps.length === 0)
      console.log(`  ${request.remove ? 'Nothing to remove.' : 'Up to date.'}`);
    for (const { lines } of steps) console.log(`  ${lines.join('\n    ')}`);
    for (const note of notes) console.log(`  ${note}`);
    console.log();
  }

  const fetches = !request.remove && !flags['no-models'];
  const found = request.remove ? [] : findMemoryFiles(names);
  if (flags['dry-run']) {
    await offerBrowser(config, flags);
    if (fetches) console.log(`Models that are missing would be fetched to ${config.models}.`);
    if (found.length > 0) listImports(found);
    return console.log('This was a dry run. Nothing was changed.');
  }

  const asks = !flags.yes && process.stdin.isTTY;
  const changed = plans.filter(({ steps }) => steps.length > 0);
  if (changed.length > 0 && asks && !(await confirm('Make these changes?')))
    return console.log('Nothing was changed.');
  if (!request.remove) openHome(config);
  applyAll(changed.flatMap(({ steps }) => steps));
  for (const { title, next } of changed) {
    console.log(`${title} is ${request.remove ? 'disconnected' : 'set up'}, from its next start.`);
    if (next) console.log(`  ${next}`);
  }
  if (request.remove) return console.log(`Your memories stay in ${config.home}.`);

  await offerBrowser(config, flags);
  if (fetches) console.log((await fetchModels(config)).join('\n'));
  if (found.length > 0) {
    listImports(found);
    if (flags.yes || (asks && (await confirm('Import them now?')))) await importAll(found);
  }
  await offerToLearn(asks);
}

export function idleOptions(clients: string[], flags: Flags): string[] {
  const removes = flags.remove && '--remove takes out all that set-up wrote, and nothing else';
  const reasons = {
    hooks: removes || (clients.every((name) => name === 'cursor') && 'Cursor gets no hooks'),
    force: removes,
    browser: removes,
  };
  return Object.entries(reasons).flatMap(([flag, reason]) =>
    reason && flag in flags ? [`--${flag} has no effect: ${reason}.`] : [],
  );
}

function clientsOf(named: string[]): string[] {
  const known = Object.keys(CLIENTS);
  const unknown = named.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Error(`There is no client "${unknown}". Name one of ${known.join(', ')}.`);
  const names = known.filter((name) =>
    named.length > 0 ? named.includes(name) : CLIENTS[name]!.isInstalled(),
  );
  if (names.length > 0) return names;
  throw new Error(
    `No client was found. Name one of ${known.join(', ')}, or give yours the command \`memora mcp\`.`,
  );
}

function listImports(paths: string[]): void {
  console.log('\nThese MEMORY.md files can be imported, and stay as they are:');
  for (const path of paths) console.log(plainLine(`  ${commandLine(['memora', 'import', path])}`));
}

async function importAll(paths: string[]): Promise<void> {
  for (const path of paths) {
    console.log(`\n${plainLine(path)}`);
    await importPath(path, {}).catch((error: unknown) => {
      console.error(messageOf(error));
      process.exitCode = 1;
    });
  }
}
