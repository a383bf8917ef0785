/** The speed of chat: `npm run bench -- chat [MODEL]`, with a model's name from the settings page. */
import { ask, goTo, openApp, press, send, useModel } from './chat-tab';
import { Home } from './home';
import { report, timed } from './report';

const MODEL = process.argv[2] ?? 'SmolLM2-135M-Instruct';
const RUNS = Number(process.env.RUNS ?? 3);
const SERVICES = ['billing', 'search', 'mail', 'export', 'login', 'report'];

const home = await Home.create();
const { browser, page } = await openApp(home);
try {
  page.setDefaultTimeout(600_000);
  await goTo(page, 'Chat');
  const agent = await home.agent();
  const entries = SERVICES.map((name, index) => ({
    content: `The ${name} API listens on port ${8400 + index}.`,
  }));
  await agent.call('memory_create_batch', { entries });
  await agent.settle();

  let asked = 0;
  const question = (): string =>
    `Which port does the ${SERVICES[asked++ % SERVICES.length]} API listen on?`;
  await report('a command, to its proposal', RUNS, () => timed(() => ask(page, 'delete #1')));
  await report('a question, without a model', RUNS, () => timed(() => ask(page, question())));

  await press(page, 'Choose a model');
  await report(`${MODEL}: download and load`, 1, () => timed(() => useModel(page, MODEL)));
  await press(page, 'Close');
  await report(`${MODEL}: first word`, RUNS, async () => {
    await press(page, 'New conversation');
    await page.getByText('Ask your memory').waitFor();
    const time = await timed(async () =>
      (await send(page, question())).locator('.prose').waitFor(),
    );
    await page.getByRole('button', { name: 'Send' }).waitFor();
    return time;
  });
  console.log(`Its last answer: ${await page.locator('.prose').innerText()}`);
  await report('a search while it answers', RUNS, async () => {
    await send(page, question());
    const time = await timed(() => agent.call('memory_hybrid_search', { query: 'mail port' }));
    await page.getByRole('button', { name: 'Send' }).waitFor();
    return time;
  });
} finally {
  await browser.close();
  await home.remove();
}
