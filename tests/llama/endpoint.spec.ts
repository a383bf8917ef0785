import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { ask, goTo, useEndpoint } from '../../bench/chat-tab';
import { freePort } from '../../bench/home';
import { fetchModel, modelFilePath } from '../../bridge/hub/downloads';
import { specOf } from '../../src/lib/shared/catalog';
import { expect, test } from '../support/fixtures';
import { writeGguf } from './gguf';

const FACT = 'The billing API listens on port 8443.';

test('SmolLM2 answers, picks and writes through llama.cpp', async ({ home, openTab }) => {
  const [spec, models] = [specOf('smollm2-135m')!, home.env.MEMORA_MODELS!];
  await fetchModel(models, spec, () => {});
  const gguf = join(home.root, 'smollm2.gguf');
  writeGguf(dirname(modelFilePath(models, spec, spec.files[0])), gguf);
  const port = await freePort();
  const options = `--host 127.0.0.1 --port ${port} --ctx-size 1024 --parallel 1 --threads 1 --api-key local-key`;
  const server = spawn(
    process.env.LLAMA_SERVER ?? 'llama-server',
    ['--model', gguf, ...options.split(' ')],
    { stdio: 'ignore' },
  );
  await once(server, 'spawn').catch(() => {
    throw new Error('Install llama.cpp, and put llama-server on PATH or name it in LLAMA_SERVER.');
  });
  try {
    const url = `http://127.0.0.1:${port}`;
    await expect
      .poll(() =>
        fetch(`${url}/health`).then(
          ({ ok }) => ok,
          () => false,
        ),
      )
      .toBe(true);
    const page = await openTab();
    const agent = await home.agent();
    await agent.call('memory_create', { content: FACT });
    await agent.settle();
    await goTo(page, 'Settings');
    // More context than the server has, so that it is the server that refuses a long prompt.
    await useEndpoint(page, url, { Key: 'local-key', Context: '8192' });
    await goTo(page, 'Chat');

    const turn = await ask(page, 'Which port does the billing API listen on?');
    await expect(turn.locator('.prose')).toContainText('8443');
    await expect(turn).toContainText('Written by smollm2.gguf');

    const unclear = await ask(page, 'zebra crossing');
    await expect(unclear).not.toContainText('taken as a question');
    await expect(unclear.getByRole('alert')).toHaveCount(0);

    const long = await ask(
      page,
      `Which port does billing use? ${'I mean the billing port. '.repeat(300)}`,
    );
    await expect(long.getByRole('alert')).toContainText('too long for the model');

    // On a busy machine the model may miss its time budget, so it gets several tries.
    const patiently = { timeout: 120_000 };
    await expect(async () => {
      const args = { topic: 'billing API port', synthesize: true, budget_chars: 1_000 };
      const { synthesis, warnings } = await agent.call('memory_digest', args);
      expect(synthesis?.model, warnings?.join()).toBe('smollm2.gguf');
      expect(synthesis?.text).toMatch(/billing|8443/i);
    }).toPass(patiently);

    await agent.call('memory_create', { content: 'The billing API listens on port 9443.' });
    await expect(async () => {
      const { pairs, warning } = await agent.call('memory_find_duplicates', {
        min_similarity: 0.7,
      });
      expect(pairs[0].reasoned_by, warning).toBe('smollm2.gguf');
      expect(pairs[0].suggested_action).not.toBe('merge');
    }).toPass(patiently);

    server.kill();
    await once(server, 'exit');
    await expect(
      (await ask(page, 'Which port does billing use?')).getByRole('alert'),
    ).toContainText('could not be reached');
  } finally {
    server.kill();
  }
});
