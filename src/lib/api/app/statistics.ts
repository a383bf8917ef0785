import { z } from 'zod';
import {
  allOf,
  CURRENT,
  LIVE,
  NO_DOCUMENT,
  NO_FRAGMENT,
  SUPERSEDED,
} from '../../store/queries/conditions';
import { operation } from '../operation';
import { toCard } from '../../features/views/cards';

const TOP = 8;

export const appStatistics = operation({
  name: 'app_statistics',
  description: 'The counts behind the app’s charts.',
  effect: 'reads',
  audience: 'people',
  input: {
    first_day: z.int().describe('The caller’s midnight from which to count days, in milliseconds.'),
  },
  run: ({ first_day }, { store: { present, tallies, decisions } }) => ({
    days: tallies.byDay(allOf(LIVE, NO_FRAGMENT), first_day),
    superseded: present.count(allOf(SUPERSEDED, NO_FRAGMENT)),
    kinds: tallies.by('kind', allOf(CURRENT, NO_FRAGMENT)),
    agents: tallies.by('agent', allOf(CURRENT, NO_FRAGMENT)),
    absorbs: decisions.labels(),
    connected: tallies
      .mostLinked(allOf(CURRENT, NO_DOCUMENT), TOP)
      .map(({ number, links }) => ({
        card: toCard(present, present.byNumber(number)!, 120),
        links,
      })),
  }),
});
