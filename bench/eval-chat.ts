/** How often each back end picks the right function and arguments. It runs the settings page's evaluation. */
import { parseArgs } from 'node:util';
import { messageOf } from '../src/lib/shared/errors';
import { goTo, measure, openApp, useEndpoint, useModel } from './chat-tab';
import { Home } from './home';

const USAGE = `npm run eval:chat -- [FILE.jsonl] [options]
  --model NAME    a model of the settings page, or "none". Default: SmolLM2-135M-Instruct (269 MB)
  --endpoint URL  an OpenAI-compatible server, in place of the default model
  --absorb        judge pairs, without and with the second judge
  --misses        list what went wrong`;
const TARGET = 95;

async function main(): Promise<void> {
  const {
    values,
    positionals: [file],
  } = parseArgs({
    allowPositionals: true,
    options: {
      model: { type: 'string', multiple: true },
      endpoint: { type: 'string' },
      absorb: { type: 'boolean' },
      misses: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) return console.log(USAGE);
  const models = values.model ?? (values.endpoint ? [] : ['SmolLM2-135M-Instruct']);

  const home = await Home.create();
  const { browser, page } = await openApp(home);
  try {
    await goTo(page, 'Settings');
    await (await home.agent()).settle();
    const run = async (backend: string): Promise<Record<string, string>> => {
      const { table, misses } = await measure(
        page,
        values.absorb ? 'Absorb' : 'Chat requests',
        file,
      );
      console.log(`\n${backend}`);
      console.table(table);
      if (values.misses) console.log(misses.join('\n'));
      return Object.values(table)[0]!;
    };

    const plain = await run('No language model');
    if (
      !values.absorb &&
      (parseFloat(plain.Right!) < TARGET || parseInt(plain['Changes not asked for']!) > 0)
    ) {
      console.log(`Short of the target: ${TARGET}% right, and no change that was not asked for.`);
      process.exitCode = 1;
    }
    for (const name of models.filter((model) => model !== 'none')) {
      await useModel(page, name);
      await run(`${name}, in the browser`);
    }
    if (values.endpoint) {
      await useEndpoint(page, values.endpoint);
      await page.getByRole('checkbox', { name: 'Second judge' }).check();
      await run(values.endpoint);
    }
    console.log(
      '\nNo other back end was run. WebLLM needs a GPU: measure it on the settings page.',
    );
  } finally {
    await browser.close();
    await home.remove();
  }
}

await main().catch((error: unknown) => {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  process.exitCode = 1;
});
