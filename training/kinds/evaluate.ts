/** npx tsx training/kinds/evaluate.ts: what the product makes of the held-out notes and lines. */
import { join } from 'node:path';
import { kindAt, kindOf, statementsOf } from '../../src/lib/model/kind-of';
import { NOTES } from '../../src/lib/model/kinds';
import { readLines, type Example } from '../classifier/lines';
import { scoreOf } from '../classifier/measure';
import { statementExamples } from './examples';
import { DATA, readNotes } from './notes';

const plain = (content: string): Parameters<typeof kindOf>[0] => ({
  content,
  tags: [],
  metadata: {},
});
const held = readNotes().filter((note) => note.held);

function scores(examples: Example[]): Record<string, string | number> {
  const said = examples.map(({ text }) => kindOf(plain(text)));
  const byKind = NOTES.map((kind) => [
    kind,
    scoreOf(
      kind,
      examples,
      said.map((own) => own === kind),
    ),
  ]);
  return { count: examples.length, ...Object.fromEntries(byKind) };
}

console.log('Precision / recall:');
console.table({
  'statements of notes': scores(statementExamples(held).validation),
  'test lines': scores(readLines(join(DATA, 'kinds/test.lines'))),
  'whole notes': scores(held.map(({ content, kind }) => ({ text: content, label: kind }))),
});

const changes = held.flatMap(({ content, changes }) =>
  changes.map(({ older, old, cause }) => {
    const at = (text: string, words: string): string =>
      kindAt(plain(text), { text: words, start: text.indexOf(words) });
    return { older: at(older.content, old), newer: at(content, cause), old, cause };
  }),
);
const stopped = changes.filter(
  ({ older, newer }) => older === 'rejection' || (newer === 'status' && older !== 'status'),
);
console.log(`Of ${changes.length} true changes, the kinds stop ${stopped.length}:`, stopped);

const reasons = held.flatMap(({ content, statements }) => {
  const found = statementsOf(plain(content));
  return statements.flatMap(({ letter }, at) => (letter === 'w' ? found[at]!.kind : []));
});
const kept = reasons.filter((kind) => kind === 'rejection').length;
console.log(`Of ${reasons.length} reasons, ${kept} are kept with their rejection.`);
