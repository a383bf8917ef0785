import { z } from 'zod';
import { isCurrent, isLive } from '../../store/state/tables';
import { DAY_MS } from '../../shared/time';
import { operation } from '../operation';
import { KIND_SQL, toCard } from '../../features/views/cards';

export type Tally = { name: string; count: number }[];

const TOP = 8;
const WHOLE = `${KIND_SQL} <> 'fragment'`;

export const appStatistics = operation({
  name: 'app_statistics',
  description: 'The counts behind the app’s charts.',
  effect: 'reads',
  audience: 'people',
  input: {
    first_day: z.int().describe('The caller’s midnight from which to count days, in milliseconds.'),
  },
  run({ first_day }, { store: { db, present } }) {
    const tally = (name: string, from: string): Tally =>
      db.all(
        `SELECT ${name} AS name, count(*) AS count FROM ${from} GROUP BY name ORDER BY count DESC`,
      );
    const hubs = db.all<{ uid: string; links: number }>(
      `SELECT m.uid, links FROM (SELECT source, count(*) AS links FROM edges GROUP BY source)
       JOIN memories m ON m.uid = source WHERE ${isCurrent('m')} AND ${KIND_SQL} NOT IN ('document', 'fragment')
       ORDER BY links DESC, m.number LIMIT ${TOP}`,
    );
    return {
      days: db.all<{ day: number; count: number }>(
        `SELECT CAST((created_at - ?1) / ${DAY_MS} AS INTEGER) AS day, count(*) AS count FROM memories m
         WHERE created_at >= ?1 AND ${isLive('m')} AND ${WHOLE} GROUP BY day`,
        first_day,
      ),
      superseded: present.count({
        sql: `${isLive('m')} AND m.superseded AND ${WHOLE}`,
        values: [],
      }),
      kinds: tally(KIND_SQL, `memories m WHERE ${isCurrent('m')} AND ${WHOLE}`),
      agents: tally(
        'agent',
        `memories m WHERE ${isCurrent('m')} AND agent IS NOT NULL AND ${WHOLE}`,
      ),
      absorbs: tally(
        `body ->> 'label'`,
        `decisions WHERE body ->> 'action' NOT IN ('settled', 'merged')`,
      ),
      connected: hubs.map(({ uid, links }) => ({
        card: toCard(present, present.byUid(uid)!, 120),
        links,
      })),
    };
  },
});
