import { catchUp } from '../features/repository/anchors';
import { operation } from './operation';

const catchUpOnAnchors = operation({
  name: 'repository_catch_up',
  description: 'It anchors what calls in a large checkout had no time for, for `memora mcp`.',
  effect: 'reads',
  audience: 'people',
  input: {},
  run: (_, call) => catchUp(call),
});

export const REPOSITORY_OPERATIONS = [catchUpOnAnchors] as const;
