import type { Failure } from '../../shared/errors';
import {
  batchSize,
  inChunks,
  vectorSize,
  type VectorRecord,
  type VersionVector,
} from '../../shared/batch';
import { OPERATIONS } from '../../api';
import type { Memora } from '../../api/memora';
import type { EngineKind, FromEngine, ToEngine } from '../../protocol/messages';
import type { HubSync } from '../sync/hub-sync';
import { Inquiries } from './inquiries';
import type { WorkerState } from './state';
import type { Request } from '../../shared/calls';

/** An engine's side of the hub protocol. It knows nothing of sockets or workers. */
export class Replica {
  role: WorkerState['role'] = 'alone';
  rejection: Failure | null = null;

  /** Told of everything that the hub says, and of its going. */
  sync: HubSync | undefined;

  #send: ((message: FromEngine) => void) | undefined;
  #calls = new Map<string, AbortController>();
  readonly #inquiries = new Inquiries(
    (message) => this.#send?.(message),
    () => this.memora.store.randomId(),
  );

  constructor(
    private readonly memora: Memora,
    private readonly identity: { kind: EngineKind; build: string },
    private readonly onLeft: (failure: Failure) => void,
  ) {
    const { log, embeddings } = memora.store;
    this.#stepDown();
    log.onCommit(({ written, merged = [] }) => {
      for (const batches of inChunks(written ? [written] : merged, batchSize))
        this.#sendIfSynced({ type: 'append', batches });
      this.#reportRebuild();
    });
    embeddings.onVectors = (records) => this.#sendVectors(records);
  }

  connect(send: (message: FromEngine) => void): void {
    const { log, embeddings } = this.memora.store;
    this.#send = send;
    this.role = 'syncing';
    this.rejection = null;
    this.sync?.connect(send);
    send({
      type: 'join',
      ...this.identity,
      store: log.store,
      vector: log.journalledVector(),
      cursor: embeddings.journalCursor,
    });
    this.#reportRebuild();
  }

  disconnect(): void {
    this.#send = undefined;
    this.role = 'alone';
    this.#stepDown();
    this.sync?.disconnect();
  }

  /** Tells the hub that this engine can serve, once it has both caught up and rebuilt its tables. */
  offerService(): void {
    if (this.memora.store.log.rebuild.percent === null) this.#sendIfSynced({ type: 'ready' });
  }

  /** Stops serving, and tells the hub why, so that another engine takes the open calls. */
  giveUp(failure: Failure): void {
    this.#send?.({ type: 'broken', kind: this.identity.kind, failure });
    this.#leave(failure);
  }

  /** Throws if the store cannot take what the hub sent. It must then give up. */
  receive(message: ToEngine): void {
    if (!this.#send) return;
    const { log, embeddings, replication } = this.memora.store;
    switch (message.type) {
      case 'rejected':
        this.#leave(message.failure);
        break;
      case 'batches':
        if (log.receive(message.batches)) this.#upload(log.journalledVector());
        this.memora.fixNumbers();
        break;
      case 'vectors':
        embeddings.receiveFromJournal(message.records, message.cursor);
        break;
      case 'synced':
        log.join(message.store, message.numberFloor);
        if (message.retired.includes(log.replica))
          log.retire((message.vector[log.replica] ?? 0) + 1);
        this.role = 'standby';
        this.#upload(message.vector);
        this.#send({ type: 'holes', places: replication.holes() });
        if (message.wantVectors) this.#sendVectors(embeddings.records());
        this.offerService();
        break;
      case 'wanted':
        for (const batches of inChunks(log.copiesOf(message.spans), batchSize))
          this.#send({ type: 'copies', batches });
        this.#send({ type: 'copies', batches: [] });
        break;
      case 'ack':
        log.acknowledge(message.receipts);
        break;
      case 'offer':
      case 'standby':
        this.role = 'standby';
        this.#stepDown();
        if (message.type === 'offer') this.#send({ type: 'accept', epoch: message.epoch });
        break;
      case 'serve':
        this.role = 'serving';
        this.memora.duty = { lease: message.epoch };
        this.memora.fixNumbers();
        break;
      case 'call':
        void this.#answer(message.request, message.epoch);
        break;
      case 'findings':
        this.#inquiries.answer(message.turn, message.outcome);
        break;
      case 'cancel':
        this.#calls.get(message.id)?.abort();
    }
    this.sync?.receive(message);
  }

  async #answer(request: Request, epoch: string): Promise<void> {
    const { id } = request;
    const calls = this.#calls;
    const controller = new AbortController();
    calls.set(id, controller);
    const outcome = await this.memora.call(request, {
      lease: epoch,
      signal: controller.signal,
      repository: request.inCheckout
        ? this.#inquiries.repositoryOf(id, controller.signal)
        : undefined,
      onProgress: (done, total) => this.#send?.({ type: 'progress', id, done, total }),
    });
    calls.delete(id);
    if (controller.signal.aborted) return;
    if ('failure' in outcome && this.#cannotServe(request, outcome.failure))
      this.giveUp(outcome.failure);
    else this.#send?.({ type: 'result', epoch, id, outcome });
  }

  /** The headless profile has a quota of its own, and the hub can do without it if even a read fails. */
  #cannotServe({ tool }: Request, { error }: Failure): boolean {
    if (error !== 'storage_full') return error === 'damaged_store';
    const reads = OPERATIONS.find(({ name }) => name === tool)?.effect === 'reads';
    return this.identity.kind === 'tab' || reads;
  }

  #reportRebuild(): void {
    const { percent } = this.memora.store.log.rebuild;
    if (percent !== null) this.#send?.({ type: 'rebuilding', percent });
  }

  #leave(failure: Failure): void {
    this.disconnect();
    this.rejection = failure;
    this.onLeft(failure);
  }

  /** Calls that are still running can no longer write. The hub gives them to whoever serves next. */
  #stepDown(): void {
    this.memora.duty = null;
    for (const controller of this.#calls.values()) controller.abort();
    this.#calls = new Map();
  }

  #upload(held: VersionVector): void {
    for (const batches of inChunks(this.memora.store.log.batchesAfter(held), batchSize)) {
      this.#sendIfSynced({ type: 'append', batches });
    }
  }

  #sendVectors(all: Iterable<VectorRecord>): void {
    for (const records of inChunks(all, vectorSize))
      this.#sendIfSynced({ type: 'vectors', records });
  }

  #sendIfSynced(message: FromEngine): void {
    if (this.role === 'standby' || this.role === 'serving') this.#send?.(message);
  }
}
