import { expect, test } from 'vitest';
import { asksForHelp, readArguments } from '../../../bridge/arguments';
import { idleOptions } from '../../../bridge/commands/setup';

const read = (line: string) =>
  readArguments(
    'add',
    { usage: 'TEXT', flags: ['json'], options: ['tags'], takes: [1, 2] },
    line.split(' '),
  );

test.each([
  ['text --tags a --tags b', '--tags is given twice.\nUsage: memora add TEXT'],
  ['text --tag a', "Unknown option '--tag'"],
  ['--json', 'An argument is missing.'],
  ['a b c', 'Unexpected argument "c".'],
])('%s is refused', (line, message) => {
  expect(() => read(line)).toThrow(message);
});

test('what follows -- is text', () => {
  expect(read('--tags a,b -- use -h')).toEqual({
    positionals: ['use', '-h'],
    values: { tags: 'a,b' },
  });
  expect(asksForHelp(['add', '--', 'use', '-h'])).toBe(false);
  expect(asksForHelp(['add', '-h', '--', 'text'])).toBe(true);
});

test('set-up names the options that do nothing', () => {
  expect(idleOptions(['claude', 'codex'], { hooks: 'none', force: true })).toEqual([]);
  expect(idleOptions(['cursor'], { hooks: 'recall' })).toEqual([
    '--hooks has no effect: Cursor gets no hooks.',
  ]);
  expect(idleOptions(['claude'], { remove: true, hooks: 'recall', force: true })).toHaveLength(2);
});
