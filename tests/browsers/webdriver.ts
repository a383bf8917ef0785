/** Playwright drives only its own builds of Firefox and WebKit. Installed ones speak WebDriver. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { expect } from '@playwright/test';
import { freePort } from '../../bench/home';
import { isProgram } from '../../bridge/browser/find';
import { killGroup } from '../../bridge/processes';

export const onPath = (name: string) =>
  process.env
    .PATH!.split(delimiter)
    .map((dir) => join(dir, name))
    .find(isProgram);

export const BROWSERS = {
  Firefox: {
    needs: ['geckodriver', 'firefox'],
    command: (port: number) => ['geckodriver', `--port=${port}`, '--websocket-port=0'],
    capabilities: (proxy: string) => ({
      proxy: { proxyType: 'manual', httpProxy: proxy, sslProxy: proxy },
      'moz:firefoxOptions': { args: ['--headless'] },
    }),
  },
  WebKitGTK: {
    needs: ['WebKitWebDriver', 'xvfb-run'],
    command: (port: number) => [
      'xvfb-run',
      '--auto-servernum',
      'WebKitWebDriver',
      `--port=${port}`,
    ],
    capabilities: () => ({}),
  },
};

const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';

export async function drive(name: keyof typeof BROWSERS, scratch: string) {
  // What Firefox requests of its own accord ends here.
  const sink = createServer((socket) => socket.destroy())
    .listen(0, '127.0.0.1')
    .unref();
  await once(sink, 'listening');
  const proxy = `127.0.0.1:${(sink.address() as AddressInfo).port}`;
  const port = await freePort();
  const [command, ...args] = BROWSERS[name].command(port);
  const env = { ...process.env, HOME: scratch, TMPDIR: scratch };
  const driver = spawn(command, args, { env, stdio: 'ignore', detached: true });
  let base = `http://127.0.0.1:${port}`;
  async function send(path: string, body?: object, method = body ? 'POST' : 'GET') {
    const response = await fetch(base + path, {
      method,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  try {
    await expect(() => send('/status')).toPass({ timeout: 60_000 });
    const session = await send('/session', {
      capabilities: { alwaysMatch: BROWSERS[name].capabilities(proxy) },
    });
    base += `/session/${session.sessionId}`;
    await send('/timeouts', { implicit: 60_000 });
    await send('/window/rect', { width: 1280, height: 900 });
  } catch (error) {
    killGroup(driver.pid!);
    throw error;
  }

  const find = async (xpath: string) =>
    `/element/${(await send('/element', { using: 'xpath', value: xpath }))[ELEMENT]}`;
  const run = (script: string) => send('/execute/sync', { script: `return ${script}`, args: [] });
  return {
    send,
    run,
    goto: (url: string) => send('/url', { url }),
    click: async (xpath: string) => send(`${await find(xpath)}/click`, {}),
    type: async (xpath: string, text: string) => send(`${await find(xpath)}/value`, { text }),
    shows: (text: string) => expect.poll(() => run('document.body.innerText')).toContain(text),
    screenshot: async () => Buffer.from(await send('/screenshot'), 'base64'),
    async newTab() {
      const { handle } = await send('/window/new', { type: 'tab' });
      await send('/window', { handle });
      return handle as string;
    },
    async quit() {
      await send('', undefined, 'DELETE').catch(() => {});
      killGroup(driver.pid!);
    },
  };
}
