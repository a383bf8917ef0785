import type { Database } from './db/database';
import { migrate } from './db/migrations';
import { Pairs } from './indexes/pairs';
import { ChangeLog } from './log/change-log';
import { Mutex } from '../shared/mutex';
import type { Models, ModelStatus, Ports } from '../model/ports';
import { Embeddings } from './indexes/embeddings';
import { readTextIds, ScopeCache } from './indexes/scope-cache';
import { pastTables } from './state/past';
import { Snapshot, type Where } from './state/snapshot';
import { PRESENT } from './state/tables';
import type { SyncControl } from '../features/sync/control';

/** One replica's parts, as operations see them. */
export class Store {
  readonly db: Database;
  readonly models: Models;
  readonly log: ChangeLog;
  readonly present: Snapshot;
  readonly embeddings: Embeddings;
  readonly pairs = new Pairs(this);
  /** Held from finding a fact's candidates to writing its decision. */
  readonly deciding = new Mutex();
  /** Set by whoever runs this replica and can reach a network. */
  sync: SyncControl | undefined;

  readonly #scopes: ScopeCache;

  constructor(readonly ports: Ports) {
    migrate(ports.db);
    this.db = ports.db;
    this.models = ports.models;
    this.log = new ChangeLog(ports);
    this.present = new Snapshot(ports.db);
    this.embeddings = new Embeddings(ports);
    this.#scopes = new ScopeCache(ports.db);
    this.log.onCommit(({ erased }) => erased && this.embeddings.reset());
  }

  now(): number {
    return this.ports.now();
  }

  /** The state at a time, or the present one. A past state holds only until the next await. */
  at(time: number | undefined): Snapshot {
    return time === undefined ? this.present : new Snapshot(this.db, pastTables(this.db, time));
  }

  /** The text ids of the memories that meet a condition, in the order of their writing. */
  textIds({ tables }: Snapshot, condition: Where): number[] {
    return tables === PRESENT
      ? this.#scopes.textIds(condition)
      : readTextIds(this.db, tables, condition);
  }

  /** Why a model gave nothing, as the end of a sentence. */
  whyMissing(role: ModelStatus['role']): string {
    const model = this.models
      .status()
      .find((status) => status.role === role && status.state !== 'ready');
    if (model?.state === 'downloading') {
      return `the ${role} is still downloading (${Math.floor((100 * model.received) / model.bytes)}%).`;
    }
    return `the ${role} is not available${model?.problem ? ` (${model.problem})` : ''}. \`memora doctor\` says more.`;
  }
}
