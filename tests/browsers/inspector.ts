/** A driven WebKitGTK window is private, and so has no OPFS. An ordinary one is read by its inspector. */
import { on } from 'node:events';
import { WebSocket } from 'ws';

/** The text of the first page of a browser that has this port in WEBKIT_INSPECTOR_HTTP_SERVER. */
export async function pageText(port: number): Promise<string> {
  const targets = await (await fetch(`http://127.0.0.1:${port}/`)).text();
  const socket = new WebSocket(`ws://127.0.0.1:${port}${/\/socket\/[\w/]+/.exec(targets)![0]}`);
  const send = (method: string, params: object) => JSON.stringify({ id: 1, method, params });
  try {
    for await (const [data] of on(socket, 'message', { signal: AbortSignal.timeout(10_000) })) {
      const { method, params } = JSON.parse(String(data));
      if (method === 'Target.targetCreated' && params.targetInfo.type === 'page') {
        const message = send('Runtime.evaluate', { expression: 'document.body.innerText' });
        const { targetId } = params.targetInfo;
        socket.send(send('Target.sendMessageToTarget', { targetId, message }));
      }
      const reply = method === 'Target.dispatchMessageFromTarget' && JSON.parse(params.message);
      if (reply.id === 1) return reply.result.result.value;
    }
    return '';
  } finally {
    socket.on('error', () => {}).terminate();
  }
}
