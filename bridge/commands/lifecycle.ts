import { sizeOf, specOf } from '../../src/lib/shared/catalog';
import type { Download, HubStatus } from '../../src/lib/protocol/messages';
import { killOrphan } from '../browser/headless';
import { hasScreen, openDefaultBrowser } from '../browser/open-default';
import { withHub } from '../client';
import { readConfig, type Config } from '../config';
import { findHub, stopHub } from '../connect';
import { killHub, lockHolder } from '../hub/lock';
import { readSettings } from '../hub/settings';
import { describeSync, readSyncStatus } from '../sync/files';
import { MemoraError, toFailure, type Failure } from '../../src/lib/shared/errors';

export async function open(print: boolean): Promise<void> {
  const config = readConfig();
  const { link } = await withHub(config, (client) => client.command('pair'));
  if (print) return console.log(link);
  if (await openDefaultBrowser(link)) return console.log(`Memora is open at ${config.url}`);
  console.log(`No browser could be opened from here. Open this link; it works once:\n${link}`);
  if (hasScreen()) return;
  const { port } = config;
  console.log(`From another machine, first run \`ssh -L ${port}:localhost:${port} HOST\` there.`);
}

/** Starts nothing. */
export async function status(json: boolean): Promise<void> {
  const config = readConfig();
  let running: HubStatus | undefined;
  let problem: Failure | undefined;
  try {
    const connection = await findHub(config);
    if (connection)
      running = await withHub(config, (client) => client.command('status'), connection);
  } catch (error) {
    problem = toFailure(error);
  }
  const sync = readSyncStatus(config.home);
  const report = { hub: null, engine: null, problem, ...running, sync, home: config.home };
  if (json) return console.log(JSON.stringify(report));

  const { hub } = report;
  const absent =
    problem?.error === 'hub_silent'
      ? 'running, but not answering'
      : 'not running; it starts when it is needed';
  const lines = [
    ['Hub', hub ? `${hub.url} (process ${hub.pid}, version ${hub.version})` : absent],
    ['Engine', describeEngine(running)],
    [
      'Agents',
      running?.agents.map(({ name, project }) => `${name} in ${project}`).join(', ') || 'none',
    ],
    ...Object.entries(running?.models ?? {})
      .filter(([, { state }]) => state !== 'absent')
      .map(([id, download]) => ['Model', `${id}: ${describeDownload(id, download)}`]),
    ['Sync', describeSync(sync)],
    ['Home', config.home],
    ...(report.problem ? [['Problem', report.problem.message]] : []),
  ];
  for (const [label, value] of lines) console.log(`${label!.padEnd(8)} ${value}`);
}

function describeEngine({ engine, rebuilding }: Partial<HubStatus> = {}): string {
  if (engine) return engine.kind === 'tab' ? 'an open tab' : `headless (process ${engine.pid})`;
  return rebuilding === undefined
    ? 'none; one starts with the next call'
    : describeRebuild(rebuilding);
}

export function describeRebuild(percent: number): string {
  return `indexing the memories anew after an upgrade, ${percent}% done`;
}

export function describeDownload(id: string, { state, received, problem }: Download): string {
  if (state !== 'downloading') return problem ?? state;
  return `downloading, ${Math.round(received / 1e6)} of ${Math.round(sizeOf(specOf(id)!) / 1e6)} MB`;
}

export async function stop(): Promise<void> {
  const config = readConfig();
  const wasRunning = await stopIfRunning(config);
  await killOrphan(config.home);
  console.log(wasRunning ? 'Stopped.' : 'Not running.');
}

export async function stopIfRunning(config: Config): Promise<boolean> {
  try {
    const connection = await findHub(config);
    if (connection) await stopHub(connection);
    return connection !== null;
  } catch (error) {
    if (!(error instanceof MemoraError) || !['port_in_use', 'hub_silent'].includes(error.code))
      throw error;
    // It may be silent, or its token may have been deleted.
    const pid = lockHolder(config);
    return pid !== undefined && killHub(pid);
  }
}

export async function configure(name?: string, value?: string): Promise<void> {
  const config = readConfig();
  const settings =
    name === undefined
      ? readSettings(config.home)
      : await withHub(config, (client) => client.command('configure', { [name]: value ?? '' }));
  for (const [key, held] of Object.entries(settings)) console.log(`${key} ${held}`);
}
