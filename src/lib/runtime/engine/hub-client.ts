/** The page as a client of the hub, for what only the hub keeps. Each request has a socket of its own. */
import type { Commands, FromClient, ToClient } from '../../protocol/messages';
import { APP, resultOf, type Outcome, type Request } from '../../shared/calls';
import { MemoraError } from '../../shared/errors';
import { dial, storedToken } from './pairing';

const hubDown = (): MemoraError =>
  new MemoraError('hub_down', 'This needs the hub, which is not running. Run `memora open`.');

async function ask<T>(message: FromClient): Promise<T> {
  const credential = { kind: 'token', secret: (await storedToken()) ?? '' } as const;
  const { socket } = await dial(credential, 'client').catch(() => Promise.reject(hubDown()));
  const outcome = new Promise<Outcome>((resolve, reject) => {
    socket.onclose = () => reject(hubDown());
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const reply = JSON.parse(data) as ToClient;
      if (reply.type === 'result') resolve(reply.outcome);
    };
  });
  socket.send(JSON.stringify(message));
  return resultOf<T>(await outcome.finally(() => socket.close()));
}

export function commandHub<Name extends keyof Commands>(
  name: Name,
  args?: Commands[Name]['args'],
): Promise<Commands[Name]['result']> {
  return ask({ type: 'command', id: crypto.randomUUID(), name, args } as FromClient);
}

export function callThroughHub<T>(call: Pick<Request, 'tool' | 'args' | 'project'>): Promise<T> {
  const request = { ...call, id: crypto.randomUUID(), ...APP };
  return ask({ type: 'call', request });
}
