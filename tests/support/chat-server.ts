import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

type Reply = string | ((response: ServerResponse) => void);

export const chunk = (content: string) =>
  `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;

/**
 * An OpenAI-compatible server that says what a test has scripted, for the replies that no real model
 * gives on demand. Real models run in `chat-models.spec.ts` and `tests/llama`.
 */
export async function scriptedEndpoint() {
  const replies: Reply[] = [];
  const requests: { messages: any[]; response_format?: any; authorization?: string }[] = [];
  const server = createServer(async (request, response) => {
    if (request.url === '/v1/models') return void response.end('{"data":[{"id":"scripted"}]}');
    if (request.url !== '/v1/chat/completions') return void response.writeHead(404).end('Not here');
    const body = Buffer.concat(await request.toArray()).toString();
    requests.push({ ...JSON.parse(body), authorization: request.headers.authorization });
    const reply = replies.shift() ?? ((out) => out.writeHead(500).end('Nothing was scripted'));
    if (typeof reply === 'function') return reply(response);
    for (const piece of reply.match(/.{1,5}/gs) ?? []) response.write(chunk(piece));
    response.end('data: [DONE]\n\n');
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    say: (...more: Reply[]) => void replies.push(...more),
    close: () => void server.close().closeAllConnections(),
  };
}
