/** Gets a WASM model's files to where its worker can read them. Ending the worker cancels that. */
import { sizeOf, type ModelSpec } from '../../shared/catalog';
import { DirectDownloads } from '../models/direct-downloads';
import { isCached } from '../models/files';
import { hubRoutes } from './endpoint-access';
import { readEvents } from './events';
import { messageOf } from '../../shared/errors';
import { downloadFailed } from './worker-api';

export async function fetchWeights(
  spec: ModelSpec,
  bearer: string | undefined,
  onProgress: (share: number) => void,
): Promise<void> {
  if (await isCached(spec)) return;
  const progress = (bytes: number): void => onProgress(bytes / sizeOf(spec));
  try {
    await (bearer ? byHub(spec, bearer, progress) : directly(spec, progress));
  } catch (error) {
    throw downloadFailed(messageOf(error).replace('its download failed: ', ''));
  }
}

async function byHub(
  { id }: ModelSpec,
  bearer: string,
  progress: (bytes: number) => void,
): Promise<void> {
  const response = await hubRoutes(() => Promise.resolve(bearer))(`weights/${id}`, {
    method: 'POST',
  });
  let whole = false;
  await readEvents(response, (data) => {
    const report = JSON.parse(data) as { received?: number; done?: true; problem?: string };
    if (report.problem) throw new Error(report.problem);
    if (report.done) whole = true;
    else progress(report.received ?? 0);
  });
  if (!whole) throw new Error('the hub stopped');
}

function directly({ id }: ModelSpec, progress: (bytes: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const downloads: DirectDownloads = new DirectDownloads({
      arrived: () => resolve(),
      changed() {
        const download = downloads.states[id];
        if (download?.problem) reject(new Error(download.problem));
        else if (download) progress(download.received);
      },
    });
    downloads.want(id, true);
  });
}
