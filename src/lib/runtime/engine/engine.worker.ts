import { expose } from 'comlink';
import type { Failure } from '../../shared/errors';
import type { ModelAction } from '../models/browser-models';
import type { Settings } from '../../protocol/messages';
import { Engine, storeFailure, type EngineEvents, type EngineOptions } from './engine';
import type { Request } from '../../shared/calls';

let engine: Engine;

const api = {
  /** Gives the reason if the database cannot be opened. */
  async open(
    options: EngineOptions,
    toHub: EngineEvents['toHub'],
    state: EngineEvents['state'],
    left: EngineEvents['left'],
  ): Promise<Failure | null> {
    try {
      engine = await Engine.open(options, { toHub, state, left });
      return null;
    } catch (error) {
      return storeFailure(error);
    }
  },
  call: (request: Request) => engine.call(request),
  connect: (bearer: string) => engine.connect(bearer),
  disconnect: (isDown: boolean) => engine.disconnect(isDown),
  receive: (json: string) => engine.receive(json),
  configure: (settings: Settings) => engine.configure(settings),
  model: (action: ModelAction, id: string) => engine.model(action, id),
  ping: () => undefined,
};

export type EngineApi = typeof api;

expose(api);
