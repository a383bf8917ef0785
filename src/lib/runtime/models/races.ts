/** What timing each model on this browser's devices gave. It is kept beside the view preferences. */
import { get, set } from 'idb-keyval';
import type { Device } from './runner';

export interface Race {
  /** Milliseconds for one input. */
  times: Partial<Record<Device, number>>;
  winner: Device;
  problem?: string;
}

export function lastRace(model: string): Promise<Race | undefined> {
  return get<Race>(`race:${model}`).catch(() => undefined);
}

export function keepRace(model: string, race: Race | undefined): Promise<void> {
  return set(`race:${model}`, race);
}
