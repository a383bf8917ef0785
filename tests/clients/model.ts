/** A scripted model on loopback. It speaks Anthropic's Messages API and OpenAI's Responses API. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A tool whose input is a string is one of Codex's free-form tools, such as `apply_patch`. */
export type Turn = { tool: string; namespace?: string; input: object | string } | { text: string };

export class ScriptedModel {
  /** The bodies of the requests that offered tools. Others, as for a title, are not the agent's. */
  requests: any[] = [];
  #turns: (Turn | ((request: string) => Turn))[] = [];
  #count = 0;

  readonly #server = createServer(async (request, response) => {
    const body = await text(request);
    const path = new URL(request.url!, this.url).pathname;
    const events = { '/v1/messages': messageEvents, '/v1/responses': responseEvents }[path];
    if (!events || request.method !== 'POST') return void response.writeHead(404).end('{}');
    const parsed = JSON.parse(body);
    const isAgent = parsed.tools?.length > 0 || parsed.input?.[0]?.tools?.length > 0;
    if (isAgent) this.requests.push(parsed);
    const next = (isAgent && this.#turns.shift()) || { text: 'Done.' };
    const turn = typeof next === 'function' ? next(body) : next;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events(turn, `scripted_${++this.#count}`))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });

  static async start() {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Starts a conversation. After these turns the model says "Done." */
  script(...turns: (Turn | ((request: string) => Turn))[]) {
    this.#turns = turns;
    this.requests = [];
  }

  /** How often a request holds the text. */
  count(needle: string, request = -1) {
    return JSON.stringify(this.requests.at(request)).split(needle).length - 1;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }
}

function messageEvents(turn: Turn, id: string) {
  const usage = { input_tokens: 10, output_tokens: 1 };
  const [content_block, delta] =
    'tool' in turn
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: turn.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(turn.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: turn.text },
        ];
  const message = { id, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: 'tool' in turn ? 'tool_use' : 'end_turn' },
      usage,
    },
    { type: 'message_stop' },
  ];
}

function responseEvents(turn: Turn, id: string) {
  const item =
    'tool' in turn
      ? {
          call_id: id,
          name: turn.tool,
          namespace: turn.namespace,
          ...(typeof turn.input === 'string'
            ? { type: 'custom_tool_call', input: turn.input }
            : { type: 'function_call', arguments: JSON.stringify(turn.input) }),
        }
      : {
          type: 'message',
          id,
          role: 'assistant',
          content: [{ type: 'output_text', text: turn.text }],
        };
  const usage = { input_tokens: 10, output_tokens: 1, total_tokens: 11 };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ];
}
