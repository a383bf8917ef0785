import { rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { MemoraError, toFailure, type Failure } from '../../src/lib/shared/errors';
import { openHome, type Config } from '../config';
import { codeOf, readState } from '../files';
import { readBuild } from '../installation';
import { isAlive } from '../processes';
import { Gate } from './gate';
import { listen } from './http';
import { Hub } from './hub';
import { log } from './log';
import { attach } from './sessions';

/** What a starting hub tells the process that started it. */
export type Launch = { listening: true } | { portTaken: true } | { failure: Failure };

interface Lock {
  pid: number;
  port: number;
}

/** Runs the hub in this process. Of several that start together, the one that gets the port stays. */
export async function runHub(config: Config): Promise<void> {
  const report = (launch: Launch): Promise<void> =>
    new Promise((resolve) => (process.send ? process.send(launch, () => resolve()) : resolve()));
  try {
    const build = readBuild();
    const gate = new Gate(openHome(config), config.port, build);
    const { promise: started, resolve: start } = withResolver<Hub>();
    await listen(config, gate, (socket) => {
      socket.pause();
      void started.then((hub) => {
        gate.challenge(socket, (role) => attach(hub, socket, role));
        socket.resume();
      });
    });
    const unlock = await lockHome(config);
    const hub = new Hub(config, build, gate, () => {
      unlock();
      process.exit(0);
    });
    start(hub);
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
      process.on(signal, () => hub.stop(signal));
    // Past a file size limit, a write should fail and not end the process.
    if (process.platform !== 'win32') process.on('SIGXFSZ', () => undefined);
    log(`listening at ${config.url}, build ${build.id}`);
    await report({ listening: true });
  } catch (error) {
    if (!process.send) log('the hub cannot start', error);
    await report(
      codeOf(error) === 'EADDRINUSE'
        ? { portTaken: true }
        : { failure: whyNotStarted(error, config) },
    );
    process.exit(1);
  }
}

export function whyNotStarted(
  error: unknown,
  { port }: Config,
  platform = process.platform,
): Failure {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (code !== 'EACCES' || syscall !== 'listen') return toFailure(error);
  const cause =
    platform === 'win32'
      ? 'Windows reserves blocks of ports, which `netsh int ipv4 show excludedportrange protocol=tcp` lists'
      : 'Ports below 1024 are reserved, and a sandbox may forbid all';
  return {
    error: 'port_forbidden',
    message: `The hub may not listen on port ${port}. ${cause}. Set MEMORA_PORT to another port, and run \`memora setup\` again.`,
  };
}

function withResolver<T>(): { promise: Promise<T>; resolve: (value: T) => void } {
  let resolve!: (value: T) => void;
  return { promise: new Promise<T>((given) => (resolve = given)), resolve };
}

/** The port keeps out a second hub like this one. This keeps out one with the same home on another port. */
async function lockHome({ home, port }: Config): Promise<() => void> {
  const path = join(home, 'hub.json');
  for (;;) {
    try {
      writeFileSync(path, JSON.stringify({ pid: process.pid, port } satisfies Lock), {
        flag: 'wx',
      });
      return () => rmSync(path, { force: true });
    } catch (error) {
      // With a full disk the memories can still be read.
      if (codeOf(error) === 'ENOSPC') return () => undefined;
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

function isListening(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => {
      socket.destroy();
      resolve(true);
    }).on('error', () => resolve(false));
  });
}
