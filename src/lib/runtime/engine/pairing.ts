import { get, set } from 'idb-keyval';
import { MemoraError, toFailure, type Failure } from '../../shared/errors';
import { greet, type Credential, type Role, type Welcome } from '../../protocol/handshake';
import { SOCKET_PATH } from '../../protocol/messages';

const TOKEN_KEY = 'token';

/** Lets an open page outlive the clearing of its site's data, or a store that cannot be written. */
let known: string | undefined;

export async function storedToken(): Promise<string | undefined> {
  try {
    const stored = await get<string>(TOKEN_KEY);
    if (!stored && known) await set(TOKEN_KEY, known);
    known = stored ?? known;
  } catch (error) {
    if (!known) throw error;
  }
  return known;
}

/** Opens a socket to the hub that served this app, and makes sure that it is that hub. */
export async function dial(
  credential: Credential,
  role: Role = 'engine',
): Promise<{ socket: WebSocket; welcome: Welcome }> {
  const socket = new WebSocket(`ws://${location.host}${SOCKET_PATH}`);
  return {
    socket,
    welcome: await greet(socket, credential, Number(location.port || 80), role),
  };
}

/** Trades the code of a pairing link, if the address has one, for the token. Gives any failure. */
export async function redeemPairingLink(): Promise<Failure | null> {
  const code = /^#pair=(\w+)$/.exec(location.hash)?.[1];
  if (!code) return null;
  try {
    const { socket, welcome } = await dial({ kind: 'code', secret: code });
    socket.close();
    known = welcome.token;
    await set(TOKEN_KEY, known);
    return null;
  } catch (error) {
    if (!(error instanceof MemoraError)) return toFailure(error);
    const cause =
      error.code === 'refused'
        ? 'This pairing link has been used, or has expired.'
        : 'The hub is not running.';
    return { error: 'pairing_failed', message: `${cause} Run \`memora open\` for a new link.` };
  } finally {
    // Any sooner, and the router would put the code back as it starts.
    history.replaceState(history.state, '', location.pathname + location.search);
  }
}
