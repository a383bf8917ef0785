import { expose } from 'comlink';
import type { Failure } from '../core/errors';
import type { Request } from '../core/memora';
import { Engine, storeFailure, type EngineEvents, type EngineOptions } from './engine';

let engine: Engine;

const api = {
  /** Gives the reason if the database cannot be opened. */
  async open(
    options: EngineOptions,
    toHub: EngineEvents['toHub'],
    state: EngineEvents['state'],
  ): Promise<Failure | null> {
    try {
      engine = await Engine.open(options, { toHub, state });
      return null;
    } catch (error) {
      return storeFailure(error);
    }
  },
  call: (request: Request) => engine.call(request),
  connect: (bearer: string) => engine.connect(bearer),
  disconnect: () => engine.disconnect(),
  receive: (json: string) => engine.receive(json),
  ping: () => undefined,
};

export type EngineApi = typeof api;

expose(api);
