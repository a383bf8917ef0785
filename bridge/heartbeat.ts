import type { Config } from './config';
import type { Connection } from './connect';
import { isAtWork, killHub } from './hub/lock';

// Beats are counted and not timed, so a machine that slept counts against nobody.
const BEAT_MS = 2_000;
const SILENT_BEATS = 5;

/** Ends a hub that is suspended or stuck. That closes the socket, and its open calls go to a new hub. */
export function keepWatch(config: Config, { socket, welcome }: Connection): void {
  let unanswered = 0;
  const timer = setInterval(() => {
    if (unanswered++ < SILENT_BEATS || isAtWork(config)) return socket.ping();
    clearInterval(timer);
    void killHub(welcome.pid).then(() => socket.terminate());
  }, BEAT_MS).unref();
  for (const sign of ['pong', 'message']) socket.on(sign, () => (unanswered = 0));
  socket.once('close', () => clearInterval(timer));
}
