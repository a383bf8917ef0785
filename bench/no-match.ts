/** How often the app's search says "No match" to nonsense, and how many true hits that costs. */
import { readFileSync } from 'node:fs';
import { readHistoryFile } from './eval/training-files';
import { Home } from './home';
import { LIST, Tab } from './tab';

const HISTORIES = ['a-sales-crm', 'b-payments-oncall', 'd-eta-serving', 'e-outdoor-shop'];
const TOP = 5;

const paragraphsOf = (file: string): string[][] =>
  readFileSync(`bench/no-match/${file}`, 'utf8')
    .trim()
    .split('\n\n')
    .map((lines) => lines.split('\n').filter((line) => !line.startsWith('# ')));

const notes = paragraphsOf('notes.txt')[0]!.map((line) => line.split(' | '));
const [madeUp, offTopic] = paragraphsOf('nonsense.txt');
const others = HISTORIES.flatMap(
  (name) => readHistoryFile(`training/data/histories/${name}.txt`).facts,
);

const home = await Home.create();
const tab = await Tab.open(home);
try {
  const agent = await home.agent();
  const shownFor = async (query: string): Promise<string[]> => {
    await tab.search(query);
    return (await tab.page.locator(`${LIST} [data-row]`).allTextContents()).slice(0, TOP);
  };
  let size = 0;
  for (const texts of [notes.map(([note]) => note!), others.map(({ text }) => text)]) {
    await agent.call('memory_create_batch', { entries: texts.map((content) => ({ content })) });
    await agent.settle();
    console.log(`\n${(size += texts.length)} memories`);

    let [ranked, shown] = [0, 0];
    for (const [place, [, ...queries]] of notes.entries()) {
      for (const query of queries) {
        const { results } = await agent.call('memory_hybrid_search', { query, top_k: TOP });
        if (!results.some(({ memory }) => memory.id === place + 1)) continue;
        ranked += 1;
        if ((await shownFor(query)).includes(`#${place + 1}`)) shown += 1;
      }
    }
    console.log(`Reworded queries whose note is among the first five: ${ranked}; shown: ${shown}`);
    for (const [name, queries] of Object.entries({
      'made-up words': madeUp!,
      'other topics': offTopic!,
    })) {
      let none = 0;
      for (const query of queries) if ((await shownFor(query)).length === 0) none += 1;
      console.log(`"No match" for ${name}: ${none} of ${queries.length}`);
    }
  }
} finally {
  await tab.close();
  await home.remove();
}
