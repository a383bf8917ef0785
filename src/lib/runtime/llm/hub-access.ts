/** A page's own way to the hub's chat routes. It may not be the tab that runs the engine. */
import { MemoraError } from '../../shared/errors';
import { dial, storedToken } from '../engine/pairing';
import { DIRECTLY, hubRoutes, throughHub, type EndpointAccess } from './endpoint-access';

let session: Promise<string> | undefined;

/** A bearer holds for as long as its socket, whose handshake also proves that this is the hub. */
async function open(): Promise<string> {
  try {
    const { socket, welcome } = await dial({ kind: 'token', secret: (await storedToken())! });
    socket.addEventListener('close', () => (session = undefined));
    return welcome.bearer;
  } catch {
    session = undefined;
    throw new MemoraError(
      'hub_down',
      'This needs the hub, which is not running. Run `memora open`.',
    );
  }
}

export const bearer = (): Promise<string> => (session ??= open());
export const hub = hubRoutes(bearer);

export function endpointAccess(standalone: boolean): EndpointAccess {
  return standalone ? DIRECTLY : throughHub(hub);
}
