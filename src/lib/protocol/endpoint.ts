/** An OpenAI-compatible server of the user's choice. The hub and the app both check it here. */
import { invalid } from '../shared/errors';

export const CHAT_PATH = '/models/chat/';
export const DEFAULT_CONTEXT = 4_096;

export interface Endpoint {
  /** What `/chat/completions` is added to. */
  url: string;
  model: string;
  context: number;
  /** Whether agents' calls may use it too. */
  judge: boolean;
  key?: string;
}

export function checkEndpoint(given: unknown): Endpoint {
  const {
    url,
    model = '',
    context = DEFAULT_CONTEXT,
    judge,
    key,
  } = (given ?? {}) as Record<string, unknown>;
  const address =
    typeof url === 'string' && URL.canParse(url.trim()) ? new URL(url.trim()) : undefined;
  if (!address || !/^https?:$/.test(address.protocol))
    throw invalid(
      'Address',
      'must start with http:// or https://, as http://localhost:11434/v1 does.',
    );
  if (address.username || address.password || address.search)
    throw invalid('Address', 'must hold no password and no query. A key has a field of its own.');
  if (typeof model !== 'string' || model.length > 200)
    throw invalid('Model', 'must be a name of up to 200 characters.');
  if (typeof context !== 'number' || !Number.isInteger(context) || context < 512)
    throw invalid('Context', 'must be a whole number of tokens, 512 or more.');
  if (key && (typeof key !== 'string' || !/^[!-~]+$/.test(key.trim())))
    throw invalid('Key', 'must be one word of plain characters.');
  const path = address.pathname.replace(/(\/chat\/completions)?\/*$/, '') || '/v1';
  return {
    url: address.origin + path,
    model: model.trim(),
    context,
    judge: judge === true,
    key: key ? String(key).trim() : undefined,
  };
}

/** A key is never shown again, so it stays for as long as the address does. */
export function withKeyOf(before: Endpoint | undefined, next: Endpoint): Endpoint {
  return { ...next, key: next.key ?? (before?.url === next.url ? before.key : undefined) };
}

/** Whether text that is sent there leaves this machine. */
export function isRemote(url: string): boolean {
  return !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
