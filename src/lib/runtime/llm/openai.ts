/** The back end for an OpenAI-compatible endpoint. */
import { contextExceeded, malformed, withoutThoughts } from '../../features/counsel/reply';
import { MemoraError } from '../../shared/errors';
import type { LanguageModel, Prompt } from '../../model/ports';
import { preview } from '../../shared/preview';
import { parseObject } from '../../protocol/handshake';
import type { Endpoint } from '../../protocol/endpoint';
import { afterRefusal, FIRST_DIALECT, requestIn, unwrapped, type Dialect } from './dialect';
import type { Send } from './endpoint-access';
import { readEvents } from './events';

interface Chunk {
  choices?: {
    delta?: { content?: unknown };
    message?: { content?: unknown };
    finish_reason?: string | null;
  }[];
  error?: string | { message?: string };
}

type Options = NonNullable<Parameters<LanguageModel['complete']>[1]>;

const CHECK_MS = 15_000;
/** Before a reply, and between its pieces. A server may first have to load its model. */
const SILENCE_MS = 60_000;
const INVALID = ['400', '422'];

/** What has worked, by address and model. */
const dialects = new Map<string, Dialect>();

function refusal(body: string, { url, context }: Endpoint, status?: string): MemoraError {
  const { error } = (parseObject(body) ?? {}) as Chunk;
  const said = preview(String((typeof error === 'object' ? error?.message : error) ?? body), 200);
  if (/context.(size|length|window)|too many tokens/i.test(body)) {
    return new MemoraError(
      'context_exceeded',
      `${contextExceeded(context).message} The server said: ${said}`,
    );
  }
  return new MemoraError(
    'endpoint_refused',
    `${url} answered ${status ?? 'with an error'}: ${said.trim() || 'nothing more'}`,
  );
}

const statusOf = ({ headers, status }: Response): string =>
  headers.get('x-endpoint-status') ?? String(status);

/** The names of the models that it serves. */
export async function modelsAt(endpoint: Endpoint, send: Send): Promise<string[]> {
  const response = await send('/models', { signal: AbortSignal.timeout(CHECK_MS) });
  if (!response.ok) throw refusal(await response.text(), endpoint, statusOf(response));
  const { data } = (parseObject(await response.text()) ?? {}) as { data?: { id?: unknown }[] };
  if (Array.isArray(data)) return data.map((model) => String(model?.id));
  throw new MemoraError(
    'endpoint_refused',
    `${endpoint.url} does not list its models as an OpenAI-compatible server does. Its address usually ends in /v1.`,
  );
}

export function endpointModel(endpoint: Endpoint, send: Send): LanguageModel {
  return {
    // llama.cpp names a model by its file's path.
    name: endpoint.model.replace(/^.*[\\/](?=.*\.gguf$)/, ''),
    context: endpoint.context,
    async complete(prompt, { signal: stopped, onText } = {}) {
      const late = new AbortController();
      let timer: ReturnType<typeof setTimeout> | undefined;
      const wait = (): void => {
        clearTimeout(timer);
        timer = setTimeout(() => late.abort(), SILENCE_MS);
      };
      const signal = AbortSignal.any([late.signal, ...(stopped ? [stopped] : [])]);
      wait();
      try {
        // It is also told of a piece without text, as while a model thinks.
        const heard = (text: string): void => {
          wait();
          onText?.(text);
        };
        return await ask(endpoint, send, prompt, { signal, onText: heard });
      } catch (error) {
        if (!late.signal.aborted) throw error;
        throw new MemoraError(
          'endpoint_silent',
          `${endpoint.url} sent nothing for ${SILENCE_MS / 1_000} seconds. Check its server, or choose a smaller model.`,
        );
      } finally {
        clearTimeout(timer);
      }
    },
  };
}

async function ask(
  endpoint: Endpoint,
  send: Send,
  prompt: Prompt,
  options: Options,
): Promise<string> {
  const key = `${endpoint.url} ${endpoint.model}`;
  for (let dialect = dialects.get(key) ?? FIRST_DIALECT; ;) {
    const request = { model: endpoint.model, stream: true, ...requestIn(dialect, prompt) };
    const response = await send('/chat/completions', {
      method: 'POST',
      body: JSON.stringify(request),
      signal: options.signal,
    });
    if (!response.ok) {
      const [said, status] = [await response.text(), statusOf(response)];
      const error = refusal(said, endpoint, status);
      const mendable = INVALID.includes(status) && error.code === 'endpoint_refused';
      const next = mendable && afterRefusal(dialect, said);
      if (!next) throw error;
      dialect = next;
      continue;
    }
    const { text, cut } = await readReply(response, endpoint, options);
    if (text || !cut) {
      dialects.set(key, dialect);
      return unwrapped(text, prompt);
    }
    if (dialect.thinks) throw onlyThought(endpoint);
    dialect = { ...dialect, thinks: true };
  }
}

function onlyThought({ model }: Endpoint): MemoraError {
  return new MemoraError(
    'malformed_reply',
    `${model} spent all its tokens on thinking, and gave no reply. Turn thinking off in its server, or choose another model.`,
  );
}

/** `cut` is set if the reply ended at the limit of tokens. */
async function readReply(
  response: Response,
  endpoint: Endpoint,
  { signal, onText }: Options,
): Promise<{ text: string; cut: boolean }> {
  let [text, finished, cut] = ['', false, false];
  const take = (json: string): void => {
    const chunk = parseObject(json) as Chunk | undefined;
    if (chunk?.error) throw refusal(json, endpoint);
    if (!Array.isArray(chunk?.choices)) throw malformed(json, 'it is not a chat completion.');
    const [choice] = chunk.choices;
    const content = (choice?.delta ?? choice?.message)?.content;
    finished ||= Boolean(choice?.finish_reason ?? choice?.message);
    cut ||= choice?.finish_reason === 'length';
    if (content && typeof content !== 'string') throw malformed(json, 'its content is not text.');
    text += content ?? '';
    onText?.(withoutThoughts(text));
  };
  try {
    const unstreamed = await readEvents(response, (data) => {
      if (data === '[DONE]') finished = true;
      else if (data) take(data);
    });
    // Some servers ignore `stream`.
    if (unstreamed) take(unstreamed);
  } catch (error) {
    if (error instanceof MemoraError || signal?.aborted) throw error;
  }
  if (!finished)
    throw new MemoraError('endpoint_down', `${endpoint.url} broke off its reply. Try again.`);
  return { text: withoutThoughts(text), cut };
}
