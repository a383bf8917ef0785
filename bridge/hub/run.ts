import { toFailure, type Failure } from '../../src/lib/shared/errors';
import { openHome, type Config } from '../config';
import { codeOf } from '../files';
import { readBuild } from '../installation';
import { Gate } from './gate';
import { listen } from './http';
import { Hub } from './hub';
import { lockHome } from './lock';
import { log } from './log';
import { attach } from './sessions';

/** What a starting hub tells the process that started it. */
export type Launch = { listening: true } | { portTaken: true } | { failure: Failure };

/** Runs the hub in this process. Of several that start together, the one that gets the port stays. */
export async function runHub(config: Config): Promise<void> {
  const report = (launch: Launch): Promise<void> =>
    new Promise((resolve) => (process.send ? process.send(launch, () => resolve()) : resolve()));
  // Past a file size limit, a write should fail and not end the process.
  if (process.platform !== 'win32') process.on('SIGXFSZ', () => undefined);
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
