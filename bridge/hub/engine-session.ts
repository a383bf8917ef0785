import { MemoraError, toFailure } from '../../src/lib/shared/errors';
import { batchSize, inChunks, vectorSize, type Batch } from '../../src/lib/shared/batch';
import type { EngineKind, FromEngine, ToEngine } from '../../src/lib/protocol/messages';
import type { EnginePeer } from './dispatcher';
import type { Hub } from './hub';
import type { Ledger } from './ledger';

/** A call that writes in steps numbers them after a slash. */
const callOf = (request: string): string => request.split('/')[0]!;

type Join = Extract<FromEngine, { type: 'join' }>;

/** The hub's side of one engine's socket. */
export class EngineSession {
  #peer: EnginePeer | undefined;
  /** Set from its join until it has been sent what it lacks. */
  #joining: Join | undefined;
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
      const { kind, failure } = message;
      this.#leave();
      const mender = hub.openMender;
      if (kind === 'headless' && mender?.restartHeadless(failure)) return;
      if (kind === 'tab' && failure.error === 'damaged_store' && mender?.coversBrowsers())
        this.send({ type: 'refill' });
      return hub.engineFailed(kind, failure);
    }
    const peer = this.#peer;
    if (!peer) return;
    const ledger = hub.ledger();
    dispatcher.heard(peer);

    switch (message.type) {
      case 'append':
        return this.#append(peer, ledger, message.batches);
      case 'copies':
        return this.#takeCopies(peer, ledger, message.batches);
      case 'holes':
        return hub.spread(ledger.restore(message.places));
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
        if (peer.kind === 'headless') hub.mender().headlessReady();
        return dispatcher.elect();
      case 'accept':
        hub.host.served();
        return dispatcher.accept(peer, message.epoch);
      case 'result':
        hub.mender().answered();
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

  #join(join: Join): void {
    const { hub } = this;
    const { kind, build, store } = join;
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
      hub.ledger().welcome(store);
    } catch (error) {
      return this.#reject(kind, error);
    }
    hub.wantModels();
    this.send(hub.announcement());
    this.send(hub.sync.announcement());
    this.#joining = join;
    const send = (message: ToEngine): void => {
      // News must not overtake what came before it.
      if (!this.#joining || !['batches', 'vectors'].includes(message.type)) this.send(message);
    };
    const peer = (this.#peer = { kind, send, ready: false, silence: 0, owed: 0 });
    hub.dispatcher.engines.add(peer);
    // It gives before it takes, since a damaged database may not get through the taking.
    if (!hub.mender().ask(peer)) this.#catchUp(peer, join);
  }

  #takeCopies(peer: EnginePeer, ledger: Ledger, batches: Batch[]): void {
    const { hub } = this;
    if (hub.stopIfJournalIsGone()) return;
    if (batches.length > 0) return hub.spread(ledger.recover(batches));
    peer.owed -= 1;
    hub.changed();
    if (this.#joining && peer.owed === 0) this.#catchUp(peer, this.#joining);
  }

  #catchUp(peer: EnginePeer, { kind, vector, cursor }: Join): void {
    const { hub, send } = this;
    const ledger = hub.ledger();
    const known = JSON.stringify(ledger.lacking);
    try {
      for (const batches of inChunks(ledger.after(vector), batchSize))
        send({ type: 'batches', batches });
    } catch (error) {
      // It may hold some of the damaged records that this has come upon.
      const isNews = JSON.stringify(ledger.lacking) !== known;
      if (isNews && hub.mender().ask(peer)) return;
      return this.#reject(kind, error);
    }
    const chunks = [...inChunks(ledger.vectors.after(cursor), vectorSize)];
    chunks.forEach((records, index) =>
      send({
        type: 'vectors',
        records,
        cursor: index === chunks.length - 1 ? ledger.vectors.cursor : cursor,
      }),
    );
    const { store, numberFloor, retired } = ledger;
    const wantVectors = !ledger.vectors.exists;
    send({ type: 'synced', store, vector: ledger.vector, numberFloor, wantVectors, retired });
    this.#joining = undefined;
  }

  #reject(kind: EngineKind, error: unknown): void {
    const failure = toFailure(error);
    this.#leave();
    this.send({ type: 'rejected', failure });
    this.hub.engineFailed(kind, failure);
  }

  #append(peer: EnginePeer, ledger: Ledger, batches: Batch[]): void {
    const { dispatcher } = this.hub;
    if (this.hub.stopIfJournalIsGone()) return;
    const concern = (): string => `${ledger.problem?.message} ${ledger.missing}`;
    const before = concern();
    const { stored, undone } = ledger.admit(batches, dispatcher.epochOf(peer), (request) =>
      dispatcher.isOpen(callOf(request)),
    );
    this.send({
      type: 'ack',
      receipts: stored.map(({ replica, seq, voided }) => ({ replica, seq, voided })),
    });
    this.hub.spread(stored, peer);
    for (const { request, failure } of undone)
      if (failure) dispatcher.fail(callOf(request), failure);
    // A purge ends the headless browser, and must not wait for the next agent to reach the cloud.
    const purged = stored.some(({ purges }) => purges);
    if (purged) void this.hub.sync.demandRound();
    // Nothing can quote the hidden fragments of a cancelled document.
    if (stored.some(({ purges, tool }) => purges && tool !== 'memory_store_document')) {
      this.hub.checks.clear();
      this.hub.suggestions.clear();
    }
    if (purged || concern() !== before) this.hub.changed();
    // Other calls may have read what does not stand, so they start again.
    if (undone.length > 0) dispatcher.elect(true);
  }
}
