import type { Failure } from '../../src/lib/shared/errors';
import type { EngineKind, ToClient, ToEngine } from '../../src/lib/protocol/messages';
import type { Outcome, Request } from '../../src/lib/shared/calls';

export interface EnginePeer {
  kind: EngineKind;
  send(message: ToEngine): void;
  /** Whether it has caught up with the journal, and the journal with it. */
  ready: boolean;
  /** Ticks since it was last heard, counted only while calls wait. */
  silence: number;
  /** How many requests for copies it has yet to answer. */
  owed: number;
  /** Set while it rebuilds its tables after an upgrade. */
  rebuild?: { percent: number; startedAt: number };
}

export interface DispatcherPorts {
  newEpoch(): string;
  /** Calls are waiting, and no engine can take them or the one that has them has gone quiet. */
  needEngine(): void;
  /** The headless engine has stopped answering. */
  headlessHung(): void;
  changed(): void;
}

interface OpenCall {
  request: Request;
  reply(message: ToClient): void;
  attempts: number;
}

// Ticks are counted and not timed, so a stall of the hub itself counts against nobody.
const TICK_MS = 250;
const QUIET_TICKS = 3;
const TAB_FROZEN_TICKS = 7;
const HEADLESS_HUNG_TICKS = 60;
const MAX_ATTEMPTS = 25;
/** Calls wait for a rebuild as short as this. A longer one has them answered with its progress. */
const SHORT_REBUILD_MS = 3_000;

/**
 * Picks the one engine that serves, and gets each call exactly one answer. Every election starts an
 * epoch; open calls are sent again under it, and answers from older ones are ignored.
 */
export class Dispatcher {
  readonly engines = new Set<EnginePeer>();
  /** While set, nobody serves. */
  paused = false;

  #elected: { engine: EnginePeer; epoch: string; accepted: boolean } | undefined;
  readonly #calls = new Map<string, OpenCall>();
  #watchers = 0;
  #ticker: NodeJS.Timeout | undefined;

  constructor(private readonly ports: DispatcherPorts) {}

  get serving(): EnginePeer | undefined {
    return this.#elected?.accepted ? this.#elected.engine : undefined;
  }

  get busy(): boolean {
    return this.#calls.size > 0;
  }

  get responsive(): EnginePeer[] {
    return [...this.engines].filter(isResponsive);
  }

  /** Whether a tab is there and answers, even if it is still catching up. */
  get hasTab(): boolean {
    return [...this.engines].some((engine) => engine.kind === 'tab' && isResponsive(engine));
  }

  /** The rebuild that is furthest on, if calls have to wait for one. */
  get rebuild(): EnginePeer['rebuild'] {
    if (this.#elected) return undefined;
    return [...this.engines]
      .flatMap((engine) => (isResponsive(engine) && engine.rebuild) || [])
      .sort((a, b) => b.percent - a.percent)[0];
  }

  /** The epoch under which this engine may write, if it is serving. */
  epochOf(engine: EnginePeer): string | undefined {
    return this.serving === engine ? this.#elected?.epoch : undefined;
  }

  submit(request: Request, reply: OpenCall['reply']): void {
    const call: OpenCall = { request, reply, attempts: 0 };
    const known = this.#calls.get(request.id);
    if (known) return void (known.reply = reply);
    this.#calls.set(request.id, call);
    this.#ticker ??= setInterval(() => this.#tick(), TICK_MS);
    if (this.serving) this.#send(call);
    else this.elect();
  }

  /** Pings the engines during a wait for them, as it does while calls are open. */
  async watching(wait: () => Promise<void>): Promise<void> {
    this.#watchers += 1;
    this.#ticker ??= setInterval(() => this.#tick(), TICK_MS);
    await wait().finally(() => (this.#watchers -= 1));
  }

  isOpen(id: string): boolean {
    return this.#calls.has(id);
  }

  cancel(id: string): void {
    if (this.#calls.delete(id)) this.serving?.send({ type: 'cancel', id });
  }

  heard(engine: EnginePeer): void {
    const wasFrozen = !isResponsive(engine);
    engine.silence = 0;
    if (wasFrozen) this.elect();
  }

  remove(engine: EnginePeer): void {
    this.engines.delete(engine);
    this.elect();
  }

  /** Prefers a tab, and among equals whoever serves already. `afresh` starts an epoch in any case. */
  elect(afresh = false): void {
    const able = [...this.engines].filter(
      (engine) => engine.ready && isResponsive(engine) && !this.paused,
    );
    const incumbent = this.#elected?.engine;
    const rank = (engine: EnginePeer): number =>
      2 * Number(engine.kind === 'tab') + Number(engine === incumbent);
    const [engine] = able.sort((a, b) => rank(b) - rank(a));

    if (engine !== incumbent || afresh) {
      if (engine !== incumbent) incumbent?.send({ type: 'standby' });
      this.#elected = engine && { engine, epoch: this.ports.newEpoch(), accepted: false };
      if (this.#elected) this.#elected.engine.send({ type: 'offer', epoch: this.#elected.epoch });
      this.ports.changed();
    }
    const expected = [...this.engines].some(isResponsive);
    if (!engine && !expected && this.busy) this.ports.needEngine();
  }

  accept(engine: EnginePeer, epoch: string): void {
    if (this.#elected?.engine !== engine || this.#elected.epoch !== epoch) return;
    this.#elected.accepted = true;
    engine.send({ type: 'serve', epoch });
    for (const call of this.#calls.values()) this.#send(call);
    this.ports.changed();
  }

  answer(engine: EnginePeer, epoch: string, id: string, outcome: Outcome): void {
    if (this.epochOf(engine) === epoch) this.#finish(id, outcome);
  }

  /** Passes a message about an open call on to its caller. */
  relay(message: Exclude<ToClient, { type: 'result' }>): void {
    this.#calls.get(message.id)?.reply(message);
  }

  fail(id: string, failure: Failure): void {
    this.#finish(id, { failure });
  }

  failAll(failure: Failure): void {
    for (const id of this.#calls.keys()) this.fail(id, failure);
  }

  #finish(id: string, outcome: Outcome): void {
    this.#calls.get(id)?.reply({ type: 'result', id, outcome });
    this.#calls.delete(id);
  }

  #send(call: OpenCall): void {
    const { engine, epoch } = this.#elected!;
    if (++call.attempts <= MAX_ATTEMPTS)
      return engine.send({ type: 'call', epoch, request: call.request });
    this.fail(call.request.id, {
      error: 'engine_unstable',
      message: `The browser went away ${MAX_ATTEMPTS} times during this call. Run \`memora doctor\`.`,
    });
  }

  #tick(): void {
    if (!this.busy && this.#watchers === 0) {
      clearInterval(this.#ticker);
      this.#ticker = undefined;
      return;
    }
    for (const engine of this.engines) {
      engine.send({ type: 'ping' });
      engine.silence += 1;
      if (engine.kind === 'headless' && engine.silence === HEADLESS_HUNG_TICKS)
        this.ports.headlessHung();
    }
    // Starting a browser takes longer than finding out that the tab is really frozen.
    if (this.busy && (this.#elected?.engine.silence ?? 0) >= QUIET_TICKS) this.ports.needEngine();
    this.elect();
    const { rebuild } = this;
    if (!rebuild || performance.now() - rebuild.startedAt < SHORT_REBUILD_MS) return;
    this.failAll({
      error: 'rebuilding',
      message: `Memora was upgraded and is indexing the memories anew: ${rebuild.percent}% done. Nothing is lost. Make this call again shortly; \`memora status\` shows the progress.`,
      percent: rebuild.percent,
    });
  }
}

function isResponsive({ kind, silence }: EnginePeer): boolean {
  return kind === 'headless' || silence < TAB_FROZEN_TICKS;
}
