import type { WebSocket } from 'ws';
import type { Role } from '../../src/lib/protocol/handshake';
import { ClientSession } from './client-session';
import { EngineSession } from './engine-session';
import type { Hub } from './hub';
import { log } from './log';

/** Gives the messages of a socket that passed the gate to a session of its role. */
export function attach(hub: Hub, socket: WebSocket, role: Role): void {
  const send = (message: object): void => socket.send(JSON.stringify(message));
  const session = role === 'engine' ? new EngineSession(hub, send) : new ClientSession(hub, send);
  socket.on('message', (data) => {
    try {
      if (!hub.stopping) session.receive(JSON.parse(String(data)) as never);
    } catch (error) {
      // A syntax error would quote the message.
      log(`dropped a ${role}`, error instanceof SyntaxError ? 'not JSON' : error);
      socket.terminate();
    }
  });
  socket.on('close', () => hub.stopping || session.closed());
}
