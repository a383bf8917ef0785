import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export type Fault = 'cut' | 'lost reply' | { status: number; body?: string; headers?: object };

/** A loopback proxy before a test's own server, which fails requests as a network or a provider would. */
export async function startGateway(target: string) {
  const gateway = {
    url: '',
    fault: (() => undefined) as (method: string, path: string) => Fault | undefined,
    stop: () => server.close().closeAllConnections(),
  };
  const server = createServer((incoming, response) => {
    const { method, url, headers } = incoming;
    const fault = gateway.fault(method!, url!);
    if (typeof fault === 'object')
      return void response.writeHead(fault.status, { ...fault.headers }).end(fault.body);
    const outgoing = request(target + url, { method, headers, agent: false }, (reply) => {
      if (fault) return void (reply.resume(), response.destroy());
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
    });
    outgoing.on('error', () => response.destroy());
    response.on('close', () => outgoing.destroy());
    if (fault !== 'cut') return void incoming.pipe(outgoing);
    incoming.once('data', (chunk) =>
      outgoing.write(chunk.subarray(0, chunk.length >> 1), () => response.destroy()),
    );
    incoming.once('end', () => setImmediate(() => response.destroy()));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  gateway.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return gateway;
}

/** Every row and object of a Worker, as its host sees them. Base64 is also given decoded. */
export async function dumpOf({
  miniflare,
}): Promise<{ rows: Buffer[]; files: Record<string, Buffer> }> {
  const db = await miniflare.getD1Database('DB');
  const bucket = await miniflare.getR2Bucket('FILES');
  const rows: Buffer[] = [];
  for (const table of ['packs', 'heads', 'stamp']) {
    for (const row of (await db.prepare(`SELECT * FROM ${table}`).all()).results)
      rows.push(Buffer.from(JSON.stringify(row)), Buffer.from(row.body ?? '', 'base64'));
  }
  const files = {};
  for (const { key } of (await bucket.list()).objects)
    files[key] = Buffer.from(await (await bucket.get(key)).arrayBuffer());
  return { rows, files };
}
