import { judgeOneLate } from '../features/absorb/late';
import { discardUnfinished } from '../features/documents/unfinished';
import { enter, type Entered } from '../features/projects/enter';
import { viewpointOf, type Viewpoint } from '../features/repository/branches';
import { meetCheckout } from '../features/repository/results';
import { MemoraError, messageOf, plainMessageOf, toFailure } from '../shared/errors';
import type { Repository } from '../shared/repository';
import type { Origin } from '../store/log/change-log';
import { OPERATIONS } from '.';
import type { Ports } from '../store/ports';
import { idleWarnings, parseArguments } from './arguments';
import type { Call } from '../features/call';
import { warningOf, type Warned } from '../features/results/records';
import type { Operation } from './operation';
import { explainStorageError } from '../store/errors';
import { Store } from '../store/store';
import { preview } from '../shared/preview';
import { isFromApp, type Outcome, type Request } from '../shared/calls';

export interface CallOptions {
  /** The hub's epoch, when the call came from it. */
  lease?: string;
  signal?: { readonly aborted: boolean };
  onProgress?: (done: number, total: number) => void;
  repository?: Repository;
}

/** What a call has written. */
interface Trace {
  worded: Set<string>;
  request?: string;
}

/** One replica of the memory: it answers calls, and catches up on work that waited for a model. */
export class Memora {
  readonly store: Store;
  /**
   * Whether this replica fixes numbers and judges waiting facts for its machine. Under a hub that is
   * the serving engine, which holds the lease.
   */
  duty: { lease?: string } | null = {};

  #catchingUp: Promise<void> | undefined;
  #again = false;
  #running = 0;
  #lastCall = 0;

  constructor(ports: Ports) {
    this.store = new Store(ports);
  }

  /** How long it has had nothing to do. */
  get idleMs(): number {
    return this.#running > 0 || this.#catchingUp ? 0 : Math.abs(this.store.now() - this.#lastCall);
  }

  async call(request: Request, options: CallOptions = {}): Promise<Outcome> {
    this.#running += 1;
    const fromApp = isFromApp(request);
    try {
      const operation = findOperation(request);
      const { rebuild } = this.store.log;
      if (rebuild.percent !== null) await rebuild.finish();
      const applied = this.store.log.applied(request.id);
      if (applied) {
        return {
          result: applied.reply ?? {
            status: 'applied',
            message: 'An earlier attempt at this call took effect.',
          },
        };
      }
      const refs = fromApp ? this.store.present : undefined;
      const args = parseArguments(operation, request.args, refs);
      if (options.lease !== undefined) this.fixNumbers();
      const intent = operation.effect === 'reads' ? 'reads' : args.dry_run ? 'rehearses' : 'writes';
      const project = enter(this.store, request.project, intent, options.lease);
      // An earlier name leads to the project too.
      if (typeof args.project === 'string')
        args.project = this.store.projects.current.nameOf(args.project);
      const trace: Trace = { worded: new Set() };
      let call = this.#callFor(request, project, options, trace);
      let viewpoint: Viewpoint | undefined;
      // Most calls have nothing to wait for here.
      if (call.repository || this.store.branches.retiring().length > 0) {
        viewpoint = await viewpointOf(call, intent === 'writes');
        call = this.#callFor(request, project, options, trace, viewpoint);
      }
      const idle = idleWarnings(operation, args, call);
      const plain = await operation.run(args, call);
      const unmet = call.repository
        ? await meetCheckout(call, trace.worded, operation.unmarked ? null : plain)
        : [];
      const result = withWarnings(plain, [...idle, ...(viewpoint?.warnings ?? []), ...unmet]);
      return {
        result,
        ...(project.name !== request.project && { project: project.name }),
        ...(fromApp && trace.request && { wrote: trace.request }),
      };
    } catch (error) {
      return {
        failure: toFailure(explainStorageError(error), fromApp ? plainMessageOf : messageOf),
      };
    } finally {
      this.#running -= 1;
      this.#lastCall = this.store.now();
    }
  }

  /** Claims the provisional numbers, if this replica holds the lease. Agents never see any other. */
  fixNumbers(): void {
    const origin = this.#dutyOrigin('numbers');
    const { log } = this.store;
    if (origin?.lease !== undefined && log.numbers.openClaims().length > 0)
      log.write(origin, () => undefined);
  }

  /** Erases what cancelled calls have left, if this replica is on duty and has no call. */
  clearUp(): void {
    const origin = this.#running === 0 && this.#dutyOrigin('memory_store_document');
    if (origin) discardUnfinished(this.store, origin);
  }

  /** Embeds, and on duty judges, what waits for that. Resolves when no more can be done for now. */
  catchUp(onStep: () => void = () => undefined): Promise<void> {
    this.#again = true;
    this.#catchingUp ??= this.#work(onStep).finally(() => (this.#catchingUp = undefined));
    return this.#catchingUp;
  }

  async #work(onStep: () => void): Promise<void> {
    const { store } = this;
    while (this.#again) {
      this.#again = false;
      if (
        (await store.embeddings.step()) ||
        (await judgeOneLate(store, () => this.#dutyOrigin('memory_absorb')))
      ) {
        this.#again = true;
        onStep();
      }
    }
  }

  #dutyOrigin(tool: string): Origin | null {
    return this.duty && { request: this.store.randomId(), tool, lease: this.duty.lease };
  }

  #callFor(
    { id, tool, caller, agent, suggestions }: Request,
    project: Entered,
    { lease, signal, onProgress, repository }: CallOptions,
    trace: Trace,
    { apart = [], work }: Partial<Viewpoint> = {},
  ): Call {
    const store = this.store.apartFrom(apart);
    const requestOf = (step?: number): string => (step === undefined ? id : `${id}/${step}`);
    const checkCancelled = (): void => {
      if (signal?.aborted) throw new MemoraError('cancelled', 'The call was cancelled.');
    };
    return {
      store,
      project: project.name,
      enter: (checkout, rehearsal) =>
        enter(store, checkout, rehearsal ? 'rehearses' : 'writes', lease).name,
      repository,
      suggestions,
      paged: caller === 'agent',
      checkCancelled,
      progress: (done, total) => onProgress?.(done, total),
      written: (step) => store.log.applied(requestOf(step)),
      replay(origin, body) {
        checkCancelled();
        store.log.write({ ...origin, lease }, body);
      },
      write(body, step) {
        checkCancelled();
        return store.log.write(
          { request: requestOf(step), tool, agent, lease, project, work },
          (tx) => {
            const result = body(tx);
            for (const uid of tx.worded) trace.worded.add(uid);
            trace.request = requestOf(step);
            return result;
          },
        );
      },
      writeAside(body) {
        checkCancelled();
        try {
          store.log.write({ request: store.randomId(), tool: 'repository', lease }, body);
        } catch (error) {
          if (!(error instanceof MemoraError) || error.code !== 'storage_full') throw error;
        }
      },
    };
  }
}

function withWarnings(result: unknown, warnings: string[]): unknown {
  if (warnings.length === 0) return result;
  const { warning, ...rest } = result as Warned;
  return { ...rest, ...warningOf(warning ? [warning, ...warnings] : warnings) };
}

function findOperation({ tool, caller }: Request): Operation {
  const operation = OPERATIONS.find(({ name }) => name === tool);
  if (operation && (operation.audience !== 'people' || caller === 'person')) return operation;
  if (operation)
    throw new MemoraError('unknown_tool', `${tool} is not a tool. ${operation.description}`);
  const names = OPERATIONS.filter(({ audience }) => audience !== 'people').map(({ name }) => name);
  throw new MemoraError(
    'unknown_tool',
    `There is no tool "${preview(tool, 64)}". The tools: ${names.join(', ')}.`,
  ).plainly('This tab is out of date. Reload it.');
}
