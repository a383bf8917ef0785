import { readFileSync } from 'node:fs';
import { MessageChannel } from 'node:worker_threads';
import { expose } from 'comlink';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { choicePrompt } from '../../../src/lib/features/chat/choose';
import { callSchema } from '../../../src/lib/features/chat/functions';
import { BrowserModel } from '../../../src/lib/runtime/llm/browser-model';
import { choicesFor } from '../../../src/lib/runtime/llm/choices';
import { checkEndpoint, isRemote, withKeyOf } from '../../../src/lib/protocol/endpoint';
import { grammarOf } from '../../../src/lib/runtime/llm/grammar';
import { endpointModel } from '../../../src/lib/runtime/llm/openai';
import { complete, explain, requestOf } from '../../../src/lib/runtime/llm/webllm';
import { chunk } from '../../support/chat-server';

const PROMPT = { messages: [{ role: 'user' as const, content: 'Hello' }], maxTokens: 10 };
const onGpu = (f16: boolean) => choicesFor({ gpu: 'hardware', f16, small: false });
const [QWEN, , LLAMA] = onGpu(true);

describe('WebLLM, against its shipped source', () => {
  const source = readFileSync('node_modules/@mlc-ai/web-llm/lib/index.js', 'utf8');

  test.each([...onGpu(true), ...onGpu(false)].filter(({ backend }) => backend === 'webllm'))(
    'has $id, with that memory and context',
    ({ id, memoryBytes, context }) => {
      const record = source.slice(source.indexOf(`model_id: "${id}"`)).split('model_id')[1];
      expect(Math.round(Number(/vram_required_MB: ([\d.]+)/.exec(record)![1]))).toBe(
        memoryBytes / 1e6,
      );
      expect(record).toContain(`context_window_size: ${context}`);
    },
  );

  test.each([
    ['ContextWindowSizeExceededError', 'context_exceeded'],
    ['DeviceLostError', 'device_lost'],
    ['ModelNotLoadedError', 'device_lost'],
    ['WebGPUNotAvailableError', 'no_webgpu'],
  ])('its %s is explained', (name, code) => {
    expect(source).toContain(`this.name = "${name}"`);
    expect(explain(Object.assign(new Error('…'), { name }), QWEN)).toMatchObject({ code });
  });

  test('a schema goes as a string, and only Qwen is told not to think', async () => {
    const schema = callSchema();
    expect(requestOf(LLAMA, { ...PROMPT, schema }).response_format).toEqual({
      type: 'json_object',
      schema: JSON.stringify(schema),
    });
    expect(requestOf(LLAMA, PROMPT).extra_body).toBeUndefined();
    expect(requestOf(QWEN, PROMPT).extra_body).toEqual({ enable_thinking: false });
    const empty = JSON.parse(/emptyThinkingBlockStr = (".*");/.exec(source)![1]);
    const create = async () =>
      [empty, 'Hi'].map((content) => ({ choices: [{ delta: { content } }] }));
    expect(
      await complete({ chat: { completions: { create } } } as any, QWEN, PROMPT, () => {}),
    ).toBe('Hi');
  });
});

test.each([
  [{ gpu: 'hardware', f16: true, small: false }, 'Qwen3-1.7B-q4f16_1-MLC'],
  [{ gpu: 'hardware', f16: false, small: true }, 'Llama-3.2-1B-Instruct-q4f32_1-MLC'],
  [{ gpu: 'software', f16: false, small: false }, 'smollm2-360m'],
  [{ gpu: 'none', f16: false, small: true }, 'smollm2-135m'],
] as const)('the default for %j', (device, id) => expect(choicesFor(device)[0].id).toBe(id));

test('a lost device gets one new worker, and a second loss is reported', async () => {
  const lost = { failure: { error: 'device_lost', message: 'The GPU was lost.' } };
  const replies = [lost, { text: 'Back.' }, lost, lost];
  let [started, ended] = [0, 0];
  const spawn = () => {
    started++;
    const { port1, port2 } = new MessageChannel();
    expose({ load: () => ({ text: '' }), complete: () => replies.shift() }, port1 as any);
    return Object.assign(port2, { terminate: () => (ended++, port2.close()) }) as any;
  };
  const model = new BrowserModel(QWEN, { spawn, bearer: async () => undefined, onProgress() {} });
  expect(await model.complete(PROMPT)).toBe('Back.');
  await expect(model.complete(PROMPT)).rejects.toThrow('The GPU was lost.');
  expect([started, ended]).toEqual([3, 3]);
});

test('the grammar allows every start of a valid call, and nothing else', () => {
  const grammar = grammarOf(callSchema());
  const call = JSON.stringify({
    function: 'tag',
    arguments: { memory_id: 70, tags: ['a "ü"', 'b'] },
  });
  for (let end = 0; end < call.length; end++) {
    expect([grammar.allows(call.slice(0, end)), grammar.isWhole(call.slice(0, end))]).toEqual([
      true,
      false,
    ]);
  }
  expect(grammar.isWhole(call)).toBe(true);
  for (const wrong of ['Sure', '{"function":"purge', call.replace('70', '"7'), `${call} `])
    expect(grammar.allows(wrong)).toBe(false);
});

describe('an endpoint', () => {
  const endpoint = checkEndpoint({ url: 'http://localhost:11434', key: 'k' });
  const replying = (body: string, status = 200) =>
    endpointModel(endpoint, async () => new Response(body, { status })).complete(PROMPT);

  test('is checked, and its key goes to no other address', () => {
    expect(endpoint.url).toBe('http://localhost:11434/v1');
    for (const url of ['localhost:11434', 'file:///tmp', 'http://me:secret@localhost', 7])
      expect(() => checkEndpoint({ url })).toThrow('Address');
    expect(
      ['http://[::1]:1', 'http://127.0.0.1', 'http://localhost.example'].map(isRemote),
    ).toEqual([false, false, true]);
    expect(withKeyOf(endpoint, checkEndpoint({ url: endpoint.url })).key).toBe('k');
    expect(withKeyOf(endpoint, checkEndpoint({ url: 'http://localhost:1' })).key).toBeUndefined();
  });

  test('may stream or not', async () => {
    expect(
      await replying(`: ping\r\n${chunk('<think>hm</think> H')}${chunk('i')}data: [DONE]`),
    ).toBe('Hi');
    expect(await replying('{"choices":\n[{"message":{"content":"Hi"}}]}')).toBe('Hi');
  });

  test('may send an event in several lines, and a character in several packets', async () => {
    const bytes = Buffer.from(
      'data: {"choices":\r\ndata: [{"delta":{"content":"Grüße"}}]}\r\n\r\ndata: [DONE]\r\n\r\n',
    );
    const body = (ReadableStream as any).from(Array.from(bytes, (byte) => Uint8Array.of(byte)));
    const model = endpointModel(endpoint, async () => new Response(body));
    expect(await model.complete(PROMPT)).toBe('Grüße');
  });

  /** A server that answers each request by a rule. */
  function serving(model: string, answer: (request: any) => string | Response) {
    const requests: any[] = [];
    const send = async (_, { body }) => {
      const reply = answer(requests[requests.push(JSON.parse(body)) - 1]);
      return typeof reply === 'string' ? new Response(`${chunk(reply)}data: [DONE]`) : reply;
    };
    const ask = (prompt: any = PROMPT) =>
      endpointModel({ ...endpoint, model }, send).complete(prompt);
    return { requests, ask };
  }
  // As the hub passes a refusal on.
  const refused = (message: string) =>
    Response.json({ error: { message } }, { status: 502, headers: { 'x-endpoint-status': '400' } });
  const onlyThoughts = () =>
    Response.json({
      choices: [{ message: { content: '', reasoning: 'Hm' }, finish_reason: 'length' }],
    });

  test('is told not to think, and gets room if it thinks all the same', async () => {
    const obeys = serving('qwen3', (r) => (r.reasoning_effort === 'none' ? 'Hi' : onlyThoughts()));
    expect(await obeys.ask()).toBe('Hi');
    expect(obeys.requests).toMatchObject([{ max_tokens: 10, temperature: 0 }]);

    const thinks = serving('gpt-oss', (r) => (r.max_tokens > 1_000 ? 'Hi' : onlyThoughts()));
    expect([await thinks.ask(), await thinks.ask()]).toEqual(['Hi', 'Hi']);
    expect(thinks.requests).toHaveLength(3);

    await expect(serving('endless', onlyThoughts).ask()).rejects.toThrow('tokens on thinking');
  });

  test('is sent only the parameters that it takes, and they are remembered', async () => {
    const { ask, requests } = serving('gpt-5', (request) => {
      if ('max_tokens' in request)
        return refused(
          "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        );
      if ('reasoning_effort' in request)
        return refused("Unsupported value: 'reasoning_effort' does not support 'none'.");
      if ('temperature' in request)
        return refused("Unsupported value: 'temperature' does not support 0 with this model.");
      return request.max_completion_tokens > 1_000 ? 'Hi' : onlyThoughts();
    });
    expect([await ask(), await ask()]).toEqual(['Hi', 'Hi']);
    expect(requests).toHaveLength(5);

    const curt = serving('curt', (r) => ('reasoning_effort' in r ? refused('Bad request') : 'Hi'));
    expect(await curt.ask()).toBe('Hi');
    await expect(serving('none', () => refused('No such model')).ask()).rejects.toThrow(
      'answered 400: No such model',
    );
  });

  test('gets an object at the root of every schema, and may ignore it', async () => {
    const call = '{"function":"get","arguments":{"memory_id":7}}';
    for (const reply of [`{"reply": ${call}}`, `\`\`\`json\n{"reply":${call}}\n\`\`\``, call]) {
      const { ask, requests } = serving('any', () => reply);
      expect(await ask(choicePrompt('show #7'))).toBe(call);
      const [{ response_format, messages }] = requests;
      const { schema } = response_format.json_schema;
      expect(schema).toMatchObject({ type: 'object', required: ['reply'] });
      expect(grammarOf(schema).isWhole(messages[2].content)).toBe(true);
    }
  });

  test.each([
    ['never answers', undefined],
    ['stops in mid-reply', chunk('Half')],
  ])('that %s meets a deadline', async (_, start) => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const send = (_path, { signal }: any) =>
      new Promise<Response>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        const body = new ReadableStream({
          start(out) {
            out.enqueue(new TextEncoder().encode(start));
            signal.addEventListener('abort', () => out.error(signal.reason));
          },
        });
        if (start) resolve(new Response(body));
      });
    const endpoint: any = { url: 'http://127.0.0.1/v1', model: 'mute', context: 4096 };
    const failure = endpointModel(endpoint, send).complete(PROMPT).catch(String);
    await vi.advanceTimersByTimeAsync(61_000);
    expect(await failure).toContain('sent nothing for 60 seconds');
  });

  test.each([
    [chunk('Half'), 200, 'broke off'],
    ['data: {"choices":', 200, 'not a chat completion'],
    ['{"error":{"message":"bad key"}}', 401, 'answered 401: bad key'],
    ['{"error":"exceeds the available context size"}', 400, 'too long for the model'],
  ])('explains %s', (body, status, problem) =>
    expect(replying(body, status)).rejects.toThrow(problem),
  );
});
