import { z } from 'zod';
import { check as run } from '../features/check/check';
import { catchUp } from '../features/repository/anchors';
import * as inputs from './inputs';
import { operation } from './operation';

const check = operation({
  name: 'memory_check',
  description:
    'List the notes whose files or symbols have gone, moved or changed in this checkout, and the outdated lines of its rule files.',
  effect: 'reads',
  audience: 'all',
  unmarked: true,
  input: { offset: inputs.offset },
  run: ({ offset }, call) => run(call, offset),
});

const catchUpOnAnchors = operation({
  name: 'repository_catch_up',
  description: 'It anchors what is not anchored yet, for `memora mcp` and `memora import`.',
  effect: 'reads',
  audience: 'people',
  input: { all: z.boolean().default(false) },
  run: ({ all }, call) => catchUp(call, all),
});

export const REPOSITORY_OPERATIONS = [check, catchUpOnAnchors] as const;
