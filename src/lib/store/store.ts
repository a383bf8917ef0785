import { Conversations } from './conversations';
import { Drafts } from './drafts';
import { Keywords } from './indexes/keywords';
import type { ForeignDatabase, Ports } from './ports';
import { Anchors } from './queries/anchors';
import { Attachments } from './queries/attachments';
import type { Where } from './queries/conditions';
import { Branches } from './queries/branches';
import { Decisions } from './queries/decisions';
import { Documents } from './queries/documents';
import { History } from './queries/history';
import type { Database } from './db/database';
import { migrate } from './db/migrations';
import { Pairs } from './indexes/pairs';
import { ChangeLog } from './log/change-log';
import { Mutex } from '../shared/mutex';
import type { Models, ModelStatus } from '../model/ports';
import { Embeddings } from './indexes/embeddings';
import { readTextIds, ScopeCache } from './indexes/scope-cache';
import { Integrity } from './queries/integrity';
import { Replication } from './queries/replication';
import { Tallies } from './queries/tallies';
import { Texts } from './queries/texts';
import { Warnings } from './queries/warnings';
import type { LocalValues } from './rows';
import { SnapshotApart, type Apart } from './state/apart';
import { pastTables } from './state/past';
import type { Projects } from './state/projects';
import { Snapshot } from './state/snapshot';
import type { SyncControl } from '../shared/sync';

const MAX_VIEWS = 16;

/** One replica: its log, what is derived from it, and the queries on both, by subject. */
export class Store {
  readonly db: Database;
  readonly models: Models;
  readonly log: ChangeLog;
  readonly present: Snapshot;
  readonly projects: Projects;
  readonly keywords: Keywords;
  readonly embeddings: Embeddings;
  readonly pairs: Pairs;
  readonly texts: Texts;
  readonly documents: Documents;
  readonly attachments: Attachments;
  readonly anchors: Anchors;
  readonly branches: Branches;
  readonly decisions: Decisions;
  readonly tallies: Tallies;
  readonly warnings: Warnings;
  readonly history: History;
  readonly replication: Replication;
  readonly integrity: Integrity;
  readonly conversations: Conversations;
  readonly drafts: Drafts;
  /** Held from finding a fact's candidates to writing its decision. */
  readonly deciding = new Mutex();
  /** Set by whoever runs this replica and can reach a network. */
  sync: SyncControl | undefined;

  readonly #scopes: ScopeCache;
  readonly #views = new Map<string, Store>();
  #viewsMade = 0;

  constructor(private readonly ports: Ports) {
    const { db } = ports;
    migrate(db);
    this.db = db;
    this.models = ports.models;
    this.log = new ChangeLog(ports);
    this.present = new Snapshot(db);
    this.projects = this.log.projects;
    this.texts = new Texts(db);
    this.keywords = new Keywords(db);
    this.embeddings = new Embeddings(ports, this.texts);
    this.pairs = new Pairs(ports, this.log, this.embeddings);
    this.documents = new Documents(db);
    this.attachments = new Attachments(db);
    this.anchors = new Anchors(db);
    this.branches = new Branches(db);
    this.decisions = new Decisions(db);
    this.tallies = new Tallies(db);
    this.warnings = new Warnings(db);
    this.history = new History(db);
    this.replication = new Replication(db);
    this.integrity = new Integrity(db, this.present, this.projects);
    this.conversations = new Conversations(db);
    this.drafts = new Drafts(db);
    this.#scopes = new ScopeCache(db, this.present);
    this.log.onCommit(({ erased }) => erased && this.embeddings.reset());
  }

  now(): number {
    return this.ports.now();
  }

  randomId(): string {
    return this.ports.randomId();
  }

  openCopy(bytes: Uint8Array): ForeignDatabase {
    return this.ports.openCopy(bytes);
  }

  local<Key extends keyof LocalValues>(key: Key): LocalValues[Key] | null {
    return JSON.parse(this.db.meta(key) ?? 'null') as LocalValues[Key] | null;
  }

  setLocal<Key extends keyof LocalValues>(key: Key, value: LocalValues[Key]): void {
    const json = JSON.stringify(value);
    if (json !== this.db.meta(key)) this.db.setMeta(key, json);
  }

  /** The state at a time, or the present one. A past state holds only until the next await. */
  at(time: number | undefined): Snapshot {
    return time === undefined ? this.present : new Snapshot(this.db, pastTables(this.db, time));
  }

  /** The text ids of the memories that meet a condition, in the order of their writing. */
  textIds(snapshot: Snapshot, condition: Where): number[] {
    return snapshot === this.present
      ? this.#scopes.textIds(condition)
      : readTextIds(snapshot, condition);
  }

  /** The same store, as a reader sees it who is apart from some work on branches. */
  apartFrom(apart: Apart): Store {
    if (apart.length === 0) return this;
    const key = JSON.stringify(apart);
    if (!this.#views.has(key)) this.#views.set(key, this.#view(apart));
    if (this.#views.size > MAX_VIEWS) this.#views.delete(this.#views.keys().next().value!);
    return this.#views.get(key)!;
  }

  #view(apart: Apart): Store {
    const id = (this.#viewsMade += 2);
    const present = new SnapshotApart(this.present, id, apart);
    const own: Partial<Store> = {
      present,
      tallies: new Tallies(this.db, present.tables),
      at: (time) =>
        time === undefined ? present : new SnapshotApart(this.at(time), id + 1, apart),
      textIds: (snapshot, condition) =>
        snapshot === present
          ? present.amend(this.#scopes.textIds(condition), condition)
          : readTextIds(snapshot, condition),
    };
    return Object.assign(Object.create(this) as Store, own);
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
