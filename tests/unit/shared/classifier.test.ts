import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createClassifier, likeliest } from '../../../src/lib/shared/classifier';
import { fit } from '../../../training/classifier/fit';
import { readFolder } from '../../../training/classifier/lines';

const THINGS = ['the queue', 'the cache', 'our linter', 'that job', 'the proxy', 'its index'];
const weights = fit(
  THINGS.flatMap((thing) => [
    { label: 'ask', text: `Where is ${thing} configured?` },
    { label: 'order', text: `Please restart ${thing} now.` },
    { label: 'ask', text: `And ${thing}`, context: 'Where is it?' },
    { label: 'order', text: `And ${thing}`, context: 'Restart it.' },
  ]),
);
const classify = createClassifier<'ask' | 'order'>(JSON.parse(JSON.stringify(weights)));

test('labels lines that it has not seen, by their text and their context', () => {
  expect(likeliest(classify('where is `relay.ts` configured'))).toBe('ask');
  expect(likeliest(classify('please restart Jenkins'))).toBe('order');
  expect(likeliest(classify('And Jenkins', 'Where is it?'))).toBe('ask');
  expect(likeliest(classify('And Jenkins', 'Restart it.'))).toBe('order');
});

test.each(['', ' \n', '🙂', 'x'.repeat(1_000_000), '`'.repeat(5_000), '\ud800'])(
  'gives probabilities for odd text %#',
  (text) => {
    const { ask, order } = classify(text);
    expect(ask + order).toBeCloseTo(1);
  },
);

test('refuses weights that were trained on other features', () => {
  expect(() => createClassifier({ ...weights, features: 0 })).toThrow(/Train it again/);
});

test('a folder’s held-out lines are never trained on, and a bad line is named', () => {
  const folder = mkdtempSync(join(tmpdir(), 'lines-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(
    join(folder, 'a.txt'),
    '# note\r\nask | a | b\\nc <<< before\r\n\r\nask | same\r\n',
  );
  writeFileSync(join(folder, 'v-a.txt'), 'order | same\n');
  expect(readFolder(folder)).toEqual({
    training: [{ label: 'ask', text: 'a | b\nc', context: 'before' }],
    validation: [{ label: 'order', text: 'same' }],
  });
  writeFileSync(join(folder, 'b.txt'), 'ask | fine\nno label\n');
  expect(() => readFolder(folder)).toThrow(/b\.txt:2/);
});
