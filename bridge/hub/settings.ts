import { join } from 'node:path';
import { invalid } from '../../src/lib/shared/errors';
import { DEFAULT_EMBEDDER, EMBEDDERS } from '../../src/lib/shared/catalog';
import type { Settings } from '../../src/lib/protocol/messages';
import { readState, replaceFile } from '../files';

const pathIn = (home: string): string => join(home, 'settings.json');

export function readSettings(home: string): Settings {
  const { embedder = '' } = readState<Settings>(pathIn(home));
  return { embedder: EMBEDDERS.includes(embedder) ? embedder : DEFAULT_EMBEDDER };
}

export function changeSettings(home: string, change: Partial<Settings>): Settings {
  for (const [name, value] of Object.entries(change)) {
    if (name !== 'embedder') throw invalid(name, 'is not a setting. There is one: embedder.');
    if (!EMBEDDERS.includes(value))
      throw invalid(name, `must be one of ${EMBEDDERS.join(', ')}, but is "${value}".`);
  }
  replaceFile(pathIn(home), JSON.stringify({ ...readState(pathIn(home)), ...change }, null, 2));
  return readSettings(home);
}
