/** Reaching the hub, and starting or replacing it when that is needed. */
import { spawn } from 'node:child_process';
import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { MemoraError } from '../src/lib/shared/errors';
import { greet, type Socket, type Welcome } from '../src/lib/protocol/handshake';
import { MAX_MESSAGE_BYTES, SOCKET_PATH, type FromClient } from '../src/lib/protocol/messages';
import { openHome, type Config } from './config';
import { codeOf, isDiskFull, rename } from './files';
import { isAtWork, killHub, lockHolder } from './hub/lock';
import type { Launch } from './hub/run';
import { ENTRY, isNewer, readBuild } from './installation';
import { NODE } from './node-path';
import { waitForExit } from './processes';

export interface Connection {
  socket: WebSocket;
  welcome: Welcome;
}

const START_MS = 30_000;
const STOP_MS = 10_000;
/** A port that stays taken by something that never answers is not a hub that is starting or dying. */
const MAX_TAKEN = 5;
const MAX_LOG_BYTES = 1_000_000;

/** Connects to this home's hub. Null if nothing listens; throws if something else does. */
export async function findHub(config: Config): Promise<Connection | null> {
  const { port, home } = config;
  const socket = new WebSocket(`ws://127.0.0.1:${port}${SOCKET_PATH}`, {
    maxPayload: 4 * MAX_MESSAGE_BYTES,
  });
  let spokeOtherwise = false;
  socket.on(
    'error',
    (error) =>
      (spokeOtherwise ||=
        /^HPE_|^WS_ERR/.test(codeOf(error) ?? '') ||
        /Unexpected server response|Invalid/.test(error.message)),
  );
  try {
    return {
      socket,
      welcome: await greet(
        socket as Socket,
        { kind: 'token', secret: openHome(config) },
        port,
        'client',
      ),
    };
  } catch (error) {
    socket.terminate();
    const code = error instanceof MemoraError ? error.code : undefined;
    if (code === 'refused') {
      throw new MemoraError(
        'port_in_use',
        `Port ${port} is held by a hub that does not have the token in ${home}, most likely one of another MEMORA_HOME. Stop it, or set MEMORA_PORT to a free port.`,
      );
    }
    if (code === 'foreign' || spokeOtherwise) throw portInUse(port);
    if (code === 'silent') throw silence(config);
    if (code === 'unreachable') return null;
    throw error;
  }
}

/** Connects to a hub of this build or a newer one, starting it if need be. */
export async function ensureHub(config: Config): Promise<Connection> {
  let taken = 0;
  for (const deadline = Date.now() + START_MS; Date.now() < deadline;) {
    const found = await findHub(config).catch(async (error: unknown) => {
      const pid = silentHubOf(error);
      if (pid === undefined) throw error;
      if (isAtWork(config)) return 'busy' as const;
      if (!(await killHub(pid))) throw error;
      return null;
    });
    if (found === 'busy') continue;
    if (found && !isNewer(readBuild(), found.welcome.build)) return found;
    if (found) {
      await stopHub(found);
      continue;
    }
    const launch = await launchHub(config);
    if (launch && 'failure' in launch) throw MemoraError.from(launch.failure);
    taken = launch && 'portTaken' in launch ? taken + 1 : 0;
    if (taken > MAX_TAKEN) throw portInUse(config.port);
    if (!launch || taken > 0) await sleep(50 + 50 * taken);
  }
  throw new MemoraError(
    'hub_unavailable',
    `The hub did not start. See ${join(config.home, 'hub.log')}, or run \`memora doctor\`.`,
  );
}

/** Returns once the hub has exited, which it does after its browser. */
export async function stopHub({ socket, welcome }: Connection): Promise<void> {
  socket.send(
    JSON.stringify({
      type: 'command',
      id: 'stop',
      name: 'stop',
      args: undefined,
    } satisfies FromClient),
  );
  if (!(await waitForExit(welcome.pid, STOP_MS))) await killHub(welcome.pid);
  socket.terminate();
}

/** The process of this home's hub, if the error says that it does not answer. */
function silentHubOf(error: unknown): number | undefined {
  const isSilent = error instanceof MemoraError && error.code === 'hub_silent';
  return isSilent ? Number(error.details.pid) : undefined;
}

function silence(config: Config): MemoraError {
  const pid = lockHolder(config);
  if (pid === undefined) {
    return new MemoraError(
      'port_in_use',
      `What holds port ${config.port} does not answer: another program, or a hub that is suspended. Stop it, or set MEMORA_PORT to a free port.`,
    );
  }
  return new MemoraError(
    'hub_silent',
    `The hub (process ${pid}) does not answer: it is suspended or stuck. The next call replaces it, and \`memora stop\` ends it.`,
    { pid },
  );
}

function portInUse(port: number): MemoraError {
  return new MemoraError(
    'port_in_use',
    `Port ${port} is held by another program${port === 8765 ? ' (the Python Memora uses it too)' : ''}. Stop that program, or set MEMORA_PORT to a free port.`,
  );
}

/** Starts a hub that outlives this process. Undefined if it died without a word. */
function launchHub({ home, models }: Config): Promise<Launch | undefined> {
  const logPath = join(home, 'hub.log');
  if ((statSync(logPath, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES)
    rename(logPath, `${logPath}.1`);
  const logFile = openLog(logPath);
  // Left to itself, V8 keeps 30 MB for the garbage of calls that only pass through.
  const flags = ['--no-warnings', '--max-semi-space-size=2'];
  const child = spawn(NODE, [...flags, ENTRY, 'hub'], {
    cwd: home,
    env: { ...process.env, MEMORA_HOME: home, MEMORA_MODELS: models },
    stdio: ['ignore', 'ignore', logFile, 'ipc'],
    detached: true,
    windowsHide: true,
  });
  if (logFile !== 'ignore') closeSync(logFile);
  return new Promise<Launch | undefined>((resolve, reject) => {
    child
      .once('message', (launch) => resolve(launch as Launch))
      .once('disconnect', () => resolve(undefined))
      .once('error', reject);
  }).finally(() => {
    if (child.connected) child.disconnect();
    child.unref();
  });
}

/** On a full disk the hub does without. */
function openLog(path: string): number | 'ignore' {
  try {
    return openSync(path, 'a', 0o600);
  } catch (error) {
    if (isDiskFull(error)) return 'ignore';
    throw error;
  }
}
