import { text } from 'node:stream/consumers';
import { invalid, MemoraError } from '../../src/lib/shared/errors';
import type { Moved, SyncChange, Target } from '../../src/lib/shared/sync';
import { invitationTo, syncIsOff, type Setup } from '../../src/lib/protocol/sync/setup';
import { withHub, type HubClient } from '../client';
import { readConfig, type Config } from '../config';
import { readSetup } from '../sync/files';
import { bucketTarget, workerTarget } from '../sync/targets';
import { resultOf, type Outcome } from '../../src/lib/shared/calls';

type Flags = Record<string, string | boolean | undefined>;

/** The flags that go with each action. */
const ACTIONS: Record<string, string[]> = {
  '': [],
  deploy: ['name'],
  setup: ['worker', 's3'],
  invite: ['qr'],
  join: ['worker', 's3'],
  secret: [],
  rotate: [],
  repair: [],
  off: [],
};

export async function sync([action = '', argument]: string[], flags: Flags): Promise<void> {
  // Neither is quoted, since a join code in the wrong place would be.
  if (!Object.hasOwn(ACTIONS, action))
    throw invalid('sync', `takes one of ${Object.keys(ACTIONS).slice(1).join(', ')}, or nothing.`);
  if (argument !== undefined && action !== 'join') throw invalid(action, 'takes no argument.');
  const stray = Object.keys(flags).find((flag) => !ACTIONS[action]!.includes(flag));
  if (stray) throw invalid(`--${stray}`, `does not go with \`${`memora sync ${action}`.trim()}\`.`);

  const config = readConfig();
  switch (action) {
    case 'deploy': {
      const { deploy, untilLive } = await import('../sync/deploy');
      return setUp(config, await untilLive(deploy(config, flags.name as string | undefined)));
    }
    case 'setup':
      return setUp(config, targetOf(config, flags, true));
    case 'join':
      return join(config, argument, flags);
    case 'invite':
      return invite(requireSetup(config), Boolean(flags.qr));
    case 'secret':
      return console.log(requireSetup(config).secret);
    case 'rotate':
      return rotate(config);
    case 'off':
      await withHub(config, (client) => client.command('sync', { type: 'off' }));
      return console.log(
        'Sync is off. The memories stay here, and the encrypted copy in the cloud.',
      );
    default:
      requireSetup(config);
      return withHub(config, (client) => round(client, action === 'repair'));
  }
}

function requireSetup({ home }: Config): Setup {
  const setup = readSetup(home);
  if (!setup) throw syncIsOff();
  return setup;
}

function targetOf({ home }: Config, { worker, s3 }: Flags, needsToken: boolean): Target {
  if (typeof worker === typeof s3)
    throw invalid('sync', 'needs either --worker URL or --s3 BUCKET_URL.');
  return typeof s3 === 'string'
    ? bucketTarget(s3)
    : workerTarget(String(worker), needsToken ? home : undefined);
}

function setUp(config: Config, target: Target): Promise<void> {
  return withHub(config, async (client) => {
    const status = await client.command('sync', { type: 'setup', target });
    console.log(
      `Sync is on, with ${status?.url}.\n\n  Recovery secret: ${requireSetup(config).secret}\n\n` +
        'Keep it somewhere safe: without it, or a device that syncs, nobody can read the copy in the cloud.\n' +
        'To add a device, run `memora sync invite` here and `memora sync join CODE` there.',
    );
    await round(client, false);
  });
}

function rotate(config: Config): Promise<void> {
  requireSetup(config);
  return withHub(config, async (client) => {
    resultOf(await callSync(client, { change: { type: 'rotate' } }));
    console.log(
      `The cloud’s copy now opens only with a new secret.\n\n  Recovery secret: ${requireSetup(config).secret}\n\n` +
        'Your other devices stop syncing until they join again: `memora sync invite` here, and `memora sync join CODE` there.\n' +
        'Whoever had the old secret may have the storage’s credentials too, so replace those as well.',
    );
    await round(client, false);
  });
}

/** `-` reads the code from stdin, which keeps it out of the shell's history. */
async function join(config: Config, argument: string | undefined, flags: Flags): Promise<void> {
  if (argument === undefined)
    throw invalid('join', 'needs the code that `memora sync invite` prints on another device.');
  const given = argument === '-' ? await text(process.stdin) : argument;
  const change: SyncChange =
    Object.keys(flags).length > 0
      ? { type: 'recover', target: targetOf(config, flags, false), secret: given }
      : { type: 'join', code: given };
  await withHub(config, async (client) => {
    console.log(`Joined ${(await client.command('sync', change))?.url}.`);
    await round(client, false);
  });
}

async function invite(setup: Setup, qr: boolean): Promise<void> {
  const { code, link = code } = invitationTo(setup);
  if (!qr) return console.log(code);
  const { renderANSI } = await import('uqr');
  console.log(`${renderANSI(link, { border: 2 })}\n${link}`);
}

function callSync(client: HubClient, args: object): Promise<Outcome> {
  return client.call({ tool: 'app_sync', args, project: '*', caller: 'person', agent: 'cli' });
}

async function round(client: HubClient, repair: boolean): Promise<void> {
  const outcome = await callSync(client, { repair });
  if ('failure' in outcome && outcome.failure.error === 'cancelled')
    throw new MemoraError('cancelled', 'Sync was set up anew during the round. Run it again.');
  resultOf<{ moved: Moved }>(outcome);
  // A purge from another device is erased here before this says so.
  await client.command('settled');
  console.log(repair ? 'In sync, and the cloud has a whole new snapshot.' : 'In sync.');
}
