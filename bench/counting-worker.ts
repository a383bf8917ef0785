/** The Worker, with its requests and D1 rows counted. `/counts` gives the totals. */
import type { D1PreparedStatement, D1Result } from '@cloudflare/workers-types';
import type { Env } from '../cloud/src/env';
import worker from '../cloud/src/worker';

const counts = { requests: 0, rowsRead: 0, rowsWritten: 0 };
export type Counts = typeof counts;

function count<T>(result: D1Result<T>): D1Result<T> {
  counts.rowsRead += result.meta.rows_read;
  counts.rowsWritten += result.meta.rows_written;
  return result;
}

/** Only `all` reports what a query cost, so every way to run one goes through it. */
function counted(statement: D1PreparedStatement): object {
  const all = async (): Promise<D1Result<Record<string, unknown>>> => count(await statement.all());
  return {
    statement,
    all,
    bind: (...values: unknown[]) => counted(statement.bind(...values)),
    raw: async () => (await all()).results.map((row) => Object.values(row)),
    async first(column?: string) {
      const [row] = (await all()).results;
      return (column ? row?.[column] : row) ?? null;
    },
  };
}

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    if (new URL(request.url).pathname === '/counts') return Response.json(counts);
    counts.requests += 1;
    const DB = {
      prepare: (sql: string) => counted(env.DB.prepare(sql)),
      batch: async (all: { statement: D1PreparedStatement }[]) =>
        (await env.DB.batch(all.map(({ statement }) => statement))).map(count),
    };
    return worker.fetch(request, { ...env, DB } as unknown as Env);
  },
};
