import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { ask, goTo, group, openApp, press, useModel } from '../../bench/chat-tab';
import { expectCached } from '../support/app';
import { expect, test } from '../support/fixtures';

const SMALL = 'SmolLM2-135M-Instruct';

test(
  'SmolLM2 answers on WASM, keeps to a schema, and is lent to agents',
  { tag: '@long' },
  async ({ home, openTab }) => {
    test.setTimeout(600_000);
    const page = await openTab();
    const agent = await home.agent();
    await agent.call('memory_create', { content: 'The billing API listens on port 8443.' });
    await goTo(page, 'Chat');
    await press(page, 'Choose a model');
    await useModel(page, SMALL);
    await press(page, 'Close');

    const turn = await ask(page, 'Which port does the billing API listen on?');
    await expect(turn.locator('.prose')).toContainText('8443');
    await expect(turn).toContainText(`Written by ${SMALL}`);
    await expect(turn.getByRole('list', { name: 'Sources' })).toContainText('#1');

    // The model is not relied on to choose well, only to reply in the form.
    const unclear = await ask(page, 'zebra crossing');
    await expect(unclear).not.toContainText('could not be used');
    await expect(unclear.getByRole('alert')).toHaveCount(0);

    const digest = await agent.call('memory_digest', {
      topic: 'billing API port',
      synthesize: true,
      budget_chars: 1_000,
    });
    // A busy machine may spend the time budget, and the result must then say that.
    expect(digest.synthesis?.model ?? digest.warnings?.join()).toMatch(
      /^SmolLM2|SmolLM2.*out of its time/,
    );
  },
);

test('a download needs consent, can be cancelled, and explains its failure', async ({ home }) => {
  let [refusing, hangUps] = [false, 0];
  const host = createServer((_, response) => {
    if (refusing) response.writeHead(503).end();
    else response.on('close', () => hangUps++).write(Buffer.alloc(2_000_000));
  });
  await new Promise<void>((listening) => host.listen(0, '127.0.0.1', listening));
  const [shared, models] = [home.env.MEMORA_MODELS!, join(home.root, 'models')];
  mkdirSync(models);
  for (const owner of readdirSync(shared).filter((name) => name !== 'HuggingFaceTB'))
    symlinkSync(join(shared, owner), join(models, owner), 'junction');
  home.env.MEMORA_MODELS = models;
  home.env.HF_ENDPOINT = `http://127.0.0.1:${(host.address() as AddressInfo).port}`;

  // No name but localhost resolves, which is what refuses WebLLM's download.
  const { browser, page } = await openApp(home, [
    '--enable-unsafe-webgpu',
    '--use-webgpu-adapter=swiftshader',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost',
  ]);
  try {
    const failed: string[] = [];
    browser.on('requestfailed', (request) =>
      failed.push(`${request.url()} ${request.failure()?.errorText}`),
    );
    await goTo(page, 'Settings');
    await expectCached(page);
    const cached = await page.evaluate(async () => {
      const all = await Promise.all(
        (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
      );
      return all.flat().map(({ url }) => url);
    });
    expect(cached.filter((url) => /webllm|decoder|smollm/i.test(url))).toEqual([]);
    expect([...failed, ...page.workers().map((worker) => worker.url())].join()).not.toMatch(
      /webllm|huggingface/,
    );

    const small = group(page, SMALL);
    await press(small, 'Download 271 MB');
    await expect
      .poll(() => readdirSync(models, { recursive: true }).join())
      .toContain('tokenizer.json.part');
    await expect(small.getByRole('progressbar')).toBeVisible();
    await press(small, 'Cancel');
    await expect.poll(() => hangUps).toBe(1);
    refusing = true;
    await expect(useModel(page, SMALL)).rejects.toThrow(/The download failed.*status 503/);

    // The software adapter has no f16, so it is the f32 build that the real worker asks for.
    await expect(useModel(page, 'Qwen3-1.7B')).rejects.toThrow('The download failed');
    expect(failed.join('\n')).toMatch(
      /huggingface\.co\/mlc-ai\/Qwen3-1\.7B-q4f32_1-MLC\S+ net::ERR_NAME_NOT_RESOLVED/,
    );

    await goTo(page, 'Chat');
    await expect(await ask(page, 'remember that we deploy on Fridays')).toContainText('Confirm');
  } finally {
    await browser.close();
    host.close().closeAllConnections();
  }
});
