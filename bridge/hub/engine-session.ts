import { MemoraError, toFailure } from '../../src/lib/shared/errors';
import { batchSize, inChunks, vectorSize, type Batch } from '../../src/lib/shared/batch';
import type { FromEngine, ToEngine } from '../../src/lib/protocol/messages';
import type { EnginePeer } from './dispatcher';
import type { Hub } from './hub';
import type { Ledger } from './ledger';

/** A call that writes in steps numbers them after a slash. */
const callOf = (request: string): string => request.split('/')[0]!;

/** The hub's side of one engine's socket. */
export class EngineSession {
  #peer: EnginePeer | undefined;
  /** Ends the requests that the hub is making for this engine. */
  readonly #gone = new AbortController();

  constructor(
    private readonly hub: Hub,
    private readonly send: (message: ToEngine) => void,
  ) {}

  receive(message: FromEngine): void {
    const { hub } = this;
    const { dispatcher, downloads } = hub;
    if (message.type === 'join') return this.#join(message);
    if (message.type === 'broken') {
      this.#leave();
      return hub.engineFailed(message.kind, message.failure);
    }
    const peer = this.#peer;
    if (!peer) return;
    const ledger = hub.ledger();
    dispatcher.heard(peer);

    switch (message.type) {
      case 'append':
        return this.#append(peer, ledger, message.batches);
      case 'vectors': {
        const records = ledger.keepVectors(message.records);
        const { cursor } = ledger.vectors;
        // The sender has these, and needs only the new cursor.
        for (const engine of dispatcher.engines)
          engine.send({ type: 'vectors', records: engine === peer ? [] : records, cursor });
        return;
      }
      case 'rebuilding':
        peer.rebuild = { startedAt: performance.now(), ...peer.rebuild, percent: message.percent };
        // The hub stays until it is done.
        return hub.touch();
      case 'ready':
        peer.ready = true;
        peer.rebuild = undefined;
        if (peer.kind === 'headless') hub.finishRefill();
        return dispatcher.elect();
      case 'accept':
        hub.host.served();
        return dispatcher.accept(peer, message.epoch);
      case 'result':
        return dispatcher.answer(peer, message.epoch, message.id, message.outcome);
      case 'progress':
      case 'inquiry':
        return dispatcher.relay(message);
      case 'want':
        return message.verify
          ? void downloads.verify(message.model).catch(() => undefined)
          : downloads.want(message.model);
      case 'configure':
        return void hub.configure(message.settings);
      case 'ask':
        return void hub.sync
          .answer(message.question, this.#gone.signal)
          .then((outcome) => this.send({ type: 'answer', id: message.id, outcome }));
      case 'report':
        return hub.sync.report(message.vault, message.status);
    }
  }

  closed(): void {
    this.#gone.abort();
    // A headless page that loses its socket has crashed, and only a new browser brings it back.
    if (this.#peer?.kind === 'headless') this.hub.host.kill();
    if (this.#peer?.kind === 'tab') this.hub.touch();
    this.#leave();
  }

  #leave(): void {
    const peer = this.#peer;
    this.#peer = undefined;
    if (peer) this.hub.dispatcher.remove(peer);
  }

  #join({ kind, build, store, vector, cursor }: Extract<FromEngine, { type: 'join' }>): void {
    const { hub, send } = this;
    this.#leave();
    if (kind === 'headless') hub.host.joined();
    else hub.host.tabJoined();
    try {
      if (build !== hub.build.id) {
        throw new MemoraError(
          'build_mismatch',
          'This app is of another build than the hub. Reload it, or run `memora stop` and `memora open`.',
        );
      }
      const ledger = hub.ledger();
      ledger.welcome(store);
      hub.wantModels();
      send(hub.announcement());
      send(hub.sync.announcement());
      for (const batches of inChunks(ledger.after(vector), batchSize))
        send({ type: 'batches', batches });

      const chunks = [...inChunks(ledger.vectors.after(cursor), vectorSize)];
      chunks.forEach((records, index) =>
        send({
          type: 'vectors',
          records,
          cursor: index === chunks.length - 1 ? ledger.vectors.cursor : cursor,
        }),
      );
      const { numberFloor } = ledger;
      send({
        type: 'synced',
        store: ledger.store,
        vector: ledger.vector,
        numberFloor,
        wantVectors: !ledger.vectors.exists,
      });
    } catch (error) {
      const failure = toFailure(error);
      send({ type: 'rejected', failure });
      return hub.engineFailed(kind, failure);
    }
    this.#peer = { kind, send, ready: false, silence: 0 };
    hub.dispatcher.engines.add(this.#peer);
  }

  #append(peer: EnginePeer, ledger: Ledger, batches: Batch[]): void {
    const { dispatcher } = this.hub;
    if (ledger.isGone) return this.hub.stop('the journal was deleted');
    const { problem } = ledger;
    const { stored, undone } = ledger.admit(batches, dispatcher.epochOf(peer), (request) =>
      dispatcher.isOpen(callOf(request)),
    );
    this.send({
      type: 'ack',
      receipts: stored.map(({ replica, seq, voided }) => ({ replica, seq, voided })),
    });
    for (const engine of dispatcher.engines) {
      if (engine !== peer && stored.length > 0) engine.send({ type: 'batches', batches: stored });
    }
    for (const { request, failure } of undone)
      if (failure) dispatcher.fail(callOf(request), failure);
    // A purge ends the headless browser, and must not wait for the next agent to reach the cloud.
    const purged = stored.some(({ purges }) => purges);
    if (purged) this.hub.sync.demandRound();
    if (purged) this.hub.checks.clear();
    if (purged) this.hub.suggestions.clear();
    if (purged || ledger.problem !== problem) this.hub.changed();
    // Other calls may have read what does not stand, so they start again.
    if (undone.length > 0) dispatcher.elect(true);
  }
}
