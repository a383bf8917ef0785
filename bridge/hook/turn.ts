/** One run of a hook: its conversation, its place, and the way to the engine. */
import type { ArgumentsOf, OperationName, ResultOf } from '../../src/lib/protocol/operations';
import { resultOf, type Request } from '../../src/lib/shared/calls';
import { remoteRepository, type Repository } from '../../src/lib/shared/repository';
import type { HubClient } from '../client';
import type { Config } from '../config';
import type { Answerer } from '../repository/caller';
import { Conversation } from './conversation';
import { deadlineOf } from './deadlines';
import type { HookEvent } from './event';
import type { Feature } from './features';
import { Place } from './place';

/** Of the deadline. Later, the notes come without what the checkout would have said of them. */
const CHECKOUT_SHARE = 0.7;

export type Caller = Pick<HubClient, 'call'>;

export class Turn<Hub extends Caller = HubClient> {
  readonly conversation: Conversation;
  readonly place: Place;
  #project: Request['project'] | undefined;
  #checkout: Promise<Answerer> | undefined;

  constructor(
    readonly event: HookEvent,
    readonly features: Feature[],
    readonly config: Config,
    readonly hub: Hub,
  ) {
    this.conversation = new Conversation(config.home, event.session, event.agent);
    this.place = new Place(event.cwd);
  }

  get project(): Request['project'] {
    const starts = this.event.moment.type === 'start';
    return (this.#project ??= this.place.project(this.config.home, starts));
  }

  async ask<Name extends OperationName>(
    tool: Name,
    args: ArgumentsOf<Name>,
  ): Promise<ResultOf<Name>> {
    const request = { tool, args, project: this.project, caller: 'person' } as const;
    return resultOf(await this.hub.call(request, { repository: this.#repository() }));
  }

  /** Its code is loaded at the engine's first question, which most calls never put. */
  #repository(): Repository | undefined {
    if (!this.place.root) return undefined;
    const open = async (): Promise<Answerer> => {
      const { answersWithin, inspectorOf } = await import('../repository/caller');
      const inspector = inspectorOf(this.config.home, this.project, this.event.cwd);
      return answersWithin(CHECKOUT_SHARE * deadlineOf(this.event.moment), inspector);
    };
    return remoteRepository(async (inquiry) =>
      resultOf(await (await (this.#checkout ??= open()))(inquiry)),
    );
  }
}
