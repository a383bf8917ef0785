/** Keeps the suggestions of this machine. What leaves the list leaves the disk, but for a hash. */
import { rmSync } from 'node:fs';
import type { SuggestionCommands } from '../../src/lib/protocol/messages';
import type { Outcome, Request } from '../../src/lib/shared/calls';
import { isRecord } from '../../src/lib/shared/json';
import { isNamedBy, LIFETIME_MS, type Waiting } from '../../src/lib/shared/suggestions';
import { replaceFile } from '../files';
import { fileIn, readKept, scopeOf, seenIn, waitingIn, type Kept } from '../learn/kept';
import { log } from './log';

type Args<Name extends keyof SuggestionCommands> = SuggestionCommands[Name]['args'];

const MAX_WAITING = 500;
const MAX_PAST = 5_000;
const SWEEP_MS = 10 * 60_000;
/** For so long after an agent has met one, a fact with its words counts as made from it. */
const IN_MIND_MS = 3_600_000;

export class Suggestions {
  #kept: Kept;

  constructor(
    private readonly home: string,
    private readonly changed: () => void,
    private readonly now = Date.now,
  ) {
    this.#kept = readKept(home);
    // A kill during a write leaves the draft, with its texts.
    rmSync(`${fileIn(home)}.memora.tmp`, { force: true });
    setImmediate(() => this.sweep());
    setInterval(() => this.sweep(), SWEEP_MS).unref();
  }

  get waiting(): Waiting[] {
    return this.#kept.waiting.filter(({ keptAt }) => this.now() - keptAt < LIFETIME_MS);
  }

  keep({ suggestions, shown, ...where }: Args<'suggest'>): void {
    const seen = new Set(seenIn(this.#kept, where.place));
    const times = { keptAt: this.now(), shownAt: shown ? this.now() : undefined };
    const fresh = suggestions.flatMap((one) =>
      seen.has(one.id) ? [] : { ...one, ...where, ...times },
    );
    if (fresh.length > 0) this.#save([...this.#kept.waiting, ...fresh].slice(-MAX_WAITING));
  }

  /** A conversation gets its own, once. Otherwise, those that no agent has seen come before the rest. */
  take({ place, conversation, limit }: Args<'takeSuggestions'>): Waiting[] {
    const own = waitingIn({ ...this.#kept, waiting: this.waiting }, place).filter(
      (one) => conversation === undefined || one.conversation === conversation,
    );
    const unshown = own.filter(({ shownAt }) => !shownAt);
    const again = conversation === undefined ? own.toSorted((a, b) => b.keptAt - a.keptAt) : [];
    const taken = (unshown.length > 0 ? unshown : again).slice(0, limit);
    const marked = (one: Waiting): Waiting =>
      taken.includes(one) ? { ...one, shownAt: this.now() } : one;
    if (taken.length > 0) this.#save(this.#kept.waiting.map(marked));
    return taken;
  }

  /** Gives how many there were. */
  dismiss({ place, ids }: Args<'dismissSuggestions'>): number {
    return this.#settle(waitingIn(this.#kept, place).filter(({ id }) => ids?.includes(id) ?? true));
  }

  /** Tells an absorb which suggestions its facts may come from. */
  offerTo(request: Request): Request {
    if (request.tool !== 'memory_absorb' || !isRecord(request.args)) return request;
    const { source } = request.args;
    const suggestions = waitingIn(this.#kept, request.project).filter((one) => {
      const metAt = one.shownAt ?? (one.conversation === undefined ? 0 : one.keptAt);
      return isNamedBy(source, one) || this.now() - metAt < IN_MIND_MS;
    });
    return suggestions.length > 0 ? { ...request, suggestions } : request;
  }

  noteOutcome({ tool, project }: Request, outcome: Outcome): void {
    if (tool !== 'memory_absorb' || !('result' in outcome)) return;
    const { settled } = outcome.result as { settled?: { id: string }[] };
    const ids = settled?.map(({ id }) => id);
    if (ids) this.#quietly(() => this.dismiss({ place: project, ids }));
  }

  sweep(): void {
    const fresh = new Set(this.waiting);
    this.#quietly(() => this.#settle(this.#kept.waiting.filter((one) => !fresh.has(one))));
  }

  /** After a purge, since any of them may hold what was erased. `memora learn` can find them again. */
  clear(): void {
    if (this.#kept.waiting.length > 0) this.#quietly(() => this.#save([]));
  }

  #settle(gone: Waiting[]): number {
    if (gone.length === 0) return 0;
    const past = { ...this.#kept.past };
    for (const { place, id } of gone)
      past[scopeOf(place)] = [...(past[scopeOf(place)] ?? []), id].slice(-MAX_PAST);
    this.#save(
      this.#kept.waiting.filter((one) => !gone.includes(one)),
      past,
    );
    return gone.length;
  }

  #save(waiting: Waiting[], past = this.#kept.past): void {
    replaceFile(fileIn(this.home), JSON.stringify({ waiting, past } satisfies Kept));
    this.#kept = { waiting, past };
    this.changed();
  }

  #quietly(change: () => unknown): void {
    try {
      change();
    } catch (error) {
      log('suggestions were not erased', error);
    }
  }
}
