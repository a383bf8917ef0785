/** `memora.json` in a client's folder keeps the choice of hooks, and tells `plugin/launch.mjs` which installation to run. */
import { join } from 'node:path';
import { parseObject } from '../../src/lib/protocol/handshake';
import { FEATURES, listOf, parseFeatures, type Feature } from '../hook/features';
import { variableFor } from './hooks';
import type { Launch } from './launch';
import type { Request, Step } from './plan';
import { UserFile } from './user-file';

const VERSION = 1;

export function planRecord(
  folder: string,
  { launch, remove, hooks }: Request,
): { features: Feature[]; steps: Step[]; notes: string[] } {
  const file = new UserFile(join(folder, 'memora.json'));
  if (remove) return { features: [], steps: file.change('', 'Remove the record'), notes: [] };
  const held = parseObject(file.text) as Partial<Launch> | undefined;
  const features = hooks ?? parseFeatures(held?.env?.MEMORA_HOOKS, `MEMORA_HOOKS in ${file.path}`);
  const env = { ...launch.env, ...variableFor(features) };
  const text = `${JSON.stringify({ version: VERSION, entry: launch.entry, env }, null, 2)}\n`;
  const isNarrowed = !hooks && features.length < FEATURES.length;
  return {
    features,
    steps: file.change(text, 'Record this installation'),
    notes: isNarrowed
      ? [`Your choice of hooks stays: ${listOf(features)}. To have them all, add --hooks all.`]
      : [],
  };
}
