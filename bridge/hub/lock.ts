/** `hub.json` names the hub that uses a home. Its time tells a busy hub from one that is stuck. */
import { rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { MemoraError } from '../../src/lib/shared/errors';
import type { Config } from '../config';
import { codeOf, isDiskFull, readState } from '../files';
import { commandLineOf, isAlive, waitForExit } from '../processes';

interface Lock {
  pid: number;
  port: number;
}

const PULSE_MS = 1_000;
const AT_WORK_MS = 8_000;
const KILL_MS = 5_000;

const lockFile = (home: string): string => join(home, 'hub.json');

/** The port keeps out a second hub like this one. This keeps out one with the same home on another port. */
export async function lockHome({ home, port }: Config): Promise<() => void> {
  const path = lockFile(home);
  for (;;) {
    try {
      writeFileSync(path, JSON.stringify({ pid: process.pid, port } satisfies Lock), {
        flag: 'wx',
      });
      return () => rmSync(path, { force: true });
    } catch (error) {
      // With a full disk the memories can still be read.
      if (isDiskFull(error)) return () => undefined;
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    const held = readState<Lock>(path);
    if (
      held.pid &&
      held.port &&
      held.port !== port &&
      isAlive(held.pid) &&
      (await isListening(held.port))
    ) {
      throw new MemoraError(
        'home_in_use',
        `A hub on port ${held.port} already uses ${home}. Set MEMORA_PORT=${held.port}, or stop that hub with \`MEMORA_PORT=${held.port} memora stop\`.`,
      );
    }
    rmSync(path, { force: true });
  }
}

let pulsedAt = -Infinity;

/** To be called during work that keeps the hub from answering. */
export function pulse(home: string): void {
  if (performance.now() - pulsedAt < PULSE_MS) return;
  pulsedAt = performance.now();
  try {
    utimesSync(lockFile(home), new Date(), new Date());
  } catch {
    // A full disk left no room for the file.
  }
}

export function isAtWork({ home }: Config): boolean {
  const stats = statSync(lockFile(home), { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < AT_WORK_MS;
}

/** The process of this home's hub on this port, whether or not it answers. */
export function lockHolder({ home, port }: Config): number | undefined {
  const { pid, port: held } = readState<Lock>(lockFile(home));
  return pid && held === port && /memora(\.js)?"?[\0 ]hub/.test(commandLineOf(pid))
    ? pid
    : undefined;
}

/** Nothing that it has acknowledged depends on how it ends. Whether it did end. */
export function killHub(pid: number): Promise<boolean> {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // Another relay was quicker.
  }
  return waitForExit(pid, KILL_MS);
}

function isListening(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => {
      socket.destroy();
      resolve(true);
    }).on('error', () => resolve(false));
  });
}
