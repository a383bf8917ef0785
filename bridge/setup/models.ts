import { setTimeout as sleep } from 'node:timers/promises';
import { embedderOf, JUDGE, sizeOf, specOf } from '../../src/lib/shared/catalog';
import { withHub } from '../client';
import type { Config } from '../config';
import { withProgress } from '../transfer/progress';

const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

/** Has the hub fetch the models, and tries the engine. Says how it went; the hub retries what failed. */
export function fetchModels(config: Config): Promise<string[]> {
  return withHub(config, async (client) => {
    // Any call starts the downloads.
    const outcome = await client.call({
      tool: 'memory_stats',
      args: {},
      project: '*',
      caller: 'script',
    });
    const models = await withProgress('Fetching the models, in MB', async (onProgress) => {
      for (; ; await sleep(250)) {
        const { models: states, settings } = await client.command('status');
        const ids = [embedderOf(settings), JUDGE];
        const downloads = ids.map((id) => states[id]!);
        if (downloads.every(({ state }) => state === 'ready')) return 'The models are ready.';
        const problem = downloads.find((download) => download.problem)?.problem;
        if (problem || downloads.every(({ state }) => state !== 'downloading'))
          return `A model is missing${problem ? `, as ${problem}` : ''}. Memora keeps trying. Until then it searches by keyword, and judges new facts later.`;
        onProgress(
          megabytes(downloads.reduce((sum, { received }) => sum + received, 0)),
          megabytes(ids.reduce((sum, id) => sum + sizeOf(specOf(id)!), 0)),
        );
      }
    });
    return 'failure' in outcome ? [models, outcome.failure.message] : [models];
  });
}
