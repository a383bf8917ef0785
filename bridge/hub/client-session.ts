import { toFailure } from '../../src/lib/shared/errors';
import type { FromClient, ToClient } from '../../src/lib/protocol/messages';
import type { Client, Hub } from './hub';
import type { Check } from '../../src/lib/shared/check';
import type { Outcome, Request } from '../../src/lib/shared/calls';

/** The hub's side of the socket of `memora mcp` or another command. */
export class ClientSession implements Client {
  agent: Client['agent'];
  active = false;
  readonly #calls = new Set<string>();
  #knowsOfLoss = false;

  constructor(
    private readonly hub: Hub,
    private readonly send: (message: ToClient) => void,
  ) {
    hub.clients.add(this);
  }

  receive(message: FromClient): void {
    const { hub } = this;
    this.active ||= message.type !== 'command' || message.name !== 'status';
    switch (message.type) {
      case 'agent':
        this.agent = { name: message.name, project: message.project };
        return hub.changed();
      case 'call': {
        const { id } = message.request;
        this.#calls.add(id);
        return hub.submit(message.request, (reply) => {
          if (reply.type === 'result') {
            this.#calls.delete(id);
            this.#noteProject(reply.outcome);
            this.#noteCheck(message.request, reply.outcome);
            hub.suggestions.noteOutcome(message.request, reply.outcome);
          }
          this.send(message.request.caller === 'agent' ? this.#withLoss(reply) : reply);
        });
      }
      case 'findings':
        return hub.dispatcher.serving?.send(message);
      case 'cancel':
        this.#calls.delete(message.id);
        return hub.dispatcher.cancel(message.id);
      case 'command':
        // The client sends it again, to a hub that opens what is there now.
        if (['audit', 'settled'].includes(message.name) && hub.stopIfJournalIsGone()) return;
        return void this.#command(message)
          .then(
            (result): Outcome => ({ result }),
            (error: unknown): Outcome => ({ failure: toFailure(error) }),
          )
          .then((outcome) => this.send({ type: 'result', id: message.id, outcome }));
    }
  }

  closed(): void {
    for (const id of this.#calls) this.hub.dispatcher.cancel(id);
    this.hub.clients.delete(this);
    if (this.active) this.hub.touch();
    if (this.agent) this.hub.changed();
  }

  /** An agent is told once, since it may be the only one to look. */
  #withLoss(reply: ToClient): ToClient {
    if (this.#knowsOfLoss || reply.type !== 'result' || !('result' in reply.outcome)) return reply;
    const { loss } = this.hub.mender();
    if (!loss) return reply;
    this.#knowsOfLoss = true;
    const result = reply.outcome.result as { warning?: string };
    const warning = [result.warning, `Tell the user: ${loss.message}`].filter(Boolean).join(' ');
    return { ...reply, outcome: { ...reply.outcome, result: { ...result, warning } } };
  }

  /** Only the engine knows what the project of an agent's checkout is called. */
  #noteProject(outcome: Outcome): void {
    const project = 'result' in outcome ? outcome.project : undefined;
    if (!this.agent || project === undefined || project === this.agent.project) return;
    this.agent.project = project;
    this.hub.changed();
  }

  #noteCheck({ tool, args }: Request, outcome: Outcome): void {
    const isLaterPage = Number((args as { offset?: unknown } | undefined)?.offset) > 0;
    if (tool !== 'memory_check' || isLaterPage || !('result' in outcome)) return;
    this.hub.checks.keep(outcome.result as Check);
    this.hub.changed();
  }

  async #command(command: Extract<FromClient, { type: 'command' }>): Promise<unknown> {
    const { hub } = this;
    switch (command.name) {
      case 'status':
        return hub.status();
      case 'pair':
        hub.wantModels();
        await hub.host.makeWayForLink();
        return { link: hub.gate.pairingLink() };
      case 'configure':
        return hub.configure(command.args);
      case 'sync':
        return hub.sync.change(command.args);
      case 'settled':
        return hub.mender().settled();
      case 'audit':
        return hub.mender().audit(command.args.acceptLoss);
      case 'refill':
        return hub.mender().refillServing();
      case 'suggestions':
        return hub.suggestions.waiting;
      case 'suggest':
        return hub.suggestions.keep(command.args);
      case 'takeSuggestions':
        return hub.suggestions.take(command.args);
      case 'dismissSuggestions':
        return hub.suggestions.dismiss(command.args);
      case 'stop':
        setImmediate(() => hub.stop('asked to'));
        return { pids: [process.pid, hub.host.pid].filter(Boolean) };
    }
  }
}
