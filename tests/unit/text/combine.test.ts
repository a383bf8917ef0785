import { expect, it } from 'vitest';
import { combine } from '../../../src/lib/text/combine';

const BASE = 'Carts live in Redis. Jobs run at 02:00. Logs are kept for a week.';

it.each([
  [
    'other statements',
    BASE.replace('Redis', 'DynamoDB'),
    BASE.replace('a week', 'a month'),
    'Carts live in DynamoDB. Jobs run at 02:00. Logs are kept for a month.',
    0,
  ],
  [
    'the same change',
    BASE.replace('02:00', '03:00'),
    BASE.replace('02:00', '03:00'),
    BASE.replace('02:00', '03:00'),
    0,
  ],
  [
    'an addition after a change',
    BASE.replace('a week', 'a day'),
    `${BASE} Ask Mira first.`,
    'Carts live in Redis. Jobs run at 02:00. Logs are kept for a day. Ask Mira first.',
    0,
  ],
  [
    'two additions',
    `${BASE} One more.`,
    `${BASE} Yet another.`,
    `${BASE} One more. Yet another.`,
    0,
  ],
  [
    'a removal',
    BASE.replace('Jobs run at 02:00. ', ''),
    BASE.replace('Redis', 'Valkey'),
    'Carts live in Valkey. Logs are kept for a week.',
    0,
  ],
  [
    'one statement',
    BASE.replace('02:00', '03:00'),
    BASE.replace('Jobs', 'Backups'),
    'Carts live in Redis. Jobs run at 03:00. Backups run at 02:00. Logs are kept for a week.',
    1,
  ],
])('combines edits of %s', (_, theirs, mine, text, clashes) => {
  expect(combine(BASE, theirs, mine)).toEqual({ text, clashes });
});

it('gives the other side’s text when one has changed nothing', () => {
  const base = '# Plan\n\n- Ship in May 🚢\n- 使用缓存。\n\n```sh\nmake all\n```';
  for (const edited of [
    '',
    `Note\n${base}\n`,
    base.replace('May', 'June').replace('all', 'test'),
    '- 使用数据库。',
  ])
    for (const sides of [
      [base, edited],
      [edited, base],
    ] as const)
      expect(combine(base, ...sides)).toEqual({ text: edited, clashes: 0 });
});
