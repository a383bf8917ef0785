/** The moments that come with every tool call. All that this imports is loaded each time. */
import type { Config } from '../config';
import type { HookEvent } from './event';
import type { Feature } from './features';
import type { Reply } from './output';
import { SILENCE } from './said';
import { Turn } from './turn';
import { onFailure, onFile } from './warnings';
import { Wire } from './wire';

/** Undefined for any other moment, and for one that needs a hub to be started. */
export async function respondQuickly(
  event: HookEvent,
  features: Feature[],
  config: Config,
): Promise<Reply | undefined> {
  const { moment } = event;
  if (moment.type !== 'file' && moment.type !== 'failure') return undefined;
  if (!features.includes(moment.type)) return SILENCE;
  const wire = await Wire.open(config);
  // A reading's notes can wait for the next touch of the file.
  if (!wire) return moment.type === 'file' && !moment.added ? SILENCE : undefined;
  const turn = new Turn(event, features, config, wire);
  return moment.type === 'file' ? onFile(turn, moment) : onFailure(turn, moment);
}
