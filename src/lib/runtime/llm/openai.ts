/** The back end for an OpenAI-compatible endpoint. */
import { contextExceeded, malformed, withoutThoughts } from '../../features/counsel/reply';
import { MemoraError } from '../../shared/errors';
import type { LanguageModel } from '../../model/ports';
import { preview } from '../../shared/preview';
import { parseObject } from '../../protocol/handshake';
import type { Endpoint } from '../../protocol/endpoint';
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

const CHECK_MS = 15_000;

function refusal(body: string, { url, context }: Endpoint, status?: string | number): MemoraError {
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

async function checked(response: Response, endpoint: Endpoint): Promise<Response> {
  if (response.ok) return response;
  throw refusal(
    await response.text(),
    endpoint,
    response.headers.get('x-endpoint-status') ?? response.status,
  );
}

/** The names of the models that it serves. */
export async function modelsAt(endpoint: Endpoint, send: Send): Promise<string[]> {
  const response = await checked(
    await send('/models', { signal: AbortSignal.timeout(CHECK_MS) }),
    endpoint,
  );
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
    async complete({ messages, maxTokens, schema }, { signal, onText } = {}) {
      const body = JSON.stringify({
        model: endpoint.model,
        messages,
        max_tokens: maxTokens,
        temperature: 0,
        stream: true,
        response_format: schema && { type: 'json_schema', json_schema: { name: 'reply', schema } },
      });
      const response = await checked(
        await send('/chat/completions', { method: 'POST', body, signal }),
        endpoint,
      );
      let [text, finished] = ['', false];
      const take = (json: string): void => {
        const chunk = parseObject(json) as Chunk | undefined;
        if (chunk?.error) throw refusal(json, endpoint);
        if (!Array.isArray(chunk?.choices)) throw malformed(json, 'it is not a chat completion.');
        const [choice] = chunk.choices;
        const content = (choice?.delta ?? choice?.message)?.content;
        finished ||= Boolean(choice?.finish_reason ?? choice?.message);
        if (content && typeof content !== 'string')
          throw malformed(json, 'its content is not text.');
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
      return withoutThoughts(text);
    },
  };
}
