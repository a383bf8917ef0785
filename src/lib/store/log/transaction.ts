import { isDocumentPart } from '../../model/documents';
import { REVERSE_EDGES, type EdgeType } from '../../model/edges';
import { isLineage, type Quote, type Standing } from '../../model/lineage';
import type { Database } from '../db/database';
import { digest } from '../../shared/digest';
import { Redactor } from '../../text/redact';
import { Attachments } from '../queries/attachments';
import { fold, versionKey } from '../../model/fold';
import { PROJECTS_UID, type Filing, type ProjectChange } from '../../model/project-records';
import type { Batch, Change, Warned } from '../../shared/batch';
import type { Anchored, Work } from '../../shared/repository';
import { entriesOf } from './entries';
import type { Numbers } from './numbers';
import { redactChange, redactPayload, writtenTexts } from './redaction';
import {
  ATTACHMENT_SCHEME,
  type Create,
  type Decision,
  type Doubt,
  type Draft,
  type Fields,
  type Mentions,
  type Metadata,
} from '../../model/payloads';
import type { Attachment, Payload, Relation, SetField, Slot } from '../../model/payloads';

interface Sink {
  /** The changes are about one memory, which is folded once after them all. */
  append(...changes: Change[]): void;
  together(changes: () => void): void;
  atOnce(changes: () => void): void;
  /** How to name the project that has this name now. */
  file(project: string): Filing;
  /** The caller's branch, if it works in a checkout of this project. Null for the default one. */
  workIn(project: string): Work | null | undefined;
  purge(uid: string): void;
}

export interface CreateOptions extends Partial<Omit<Create, keyof Draft | 'kind'>> {
  uid?: string;
  /** Dates a note that is written now, of a lesson that was learnt earlier. */
  learntAt?: number;
}

/** The digits of each `#42` in a text. */
export function mentionedNumbers(text: string): Set<string> {
  return new Set(text.match(/(?<=(?<![\w&])#)\d{1,9}\b/g));
}

/** The changes that a write can make. Every text passes the redactor here, whoever sent it. */
export class Transaction {
  readonly redactor = new Redactor();
  /** The memories that it has given a text. */
  readonly worded = new Set<string>();
  #uids = 0;
  readonly #tags = new Map<string, string>();

  constructor(
    private readonly db: Database,
    private readonly numbers: Numbers,
    private readonly batch: Batch,
    private readonly sink: Sink,
  ) {}

  /** Derived from the request id, so that a retried call names the same memories. */
  newUid(): string {
    return digest(`${this.batch.request}\n${this.#uids++}`);
  }

  /** For many changes, which may be to one chain. Until they end, `superseded` is not up to date. */
  together(changes: () => void): void {
    this.sink.together(changes);
  }

  /** Quicker still, for changes to memories that exist. Until they end, no row is up to date. */
  atOnce(changes: () => void): void {
    this.sink.atOnce(changes);
  }

  get request(): string {
    return this.batch.request;
  }

  create(
    draft: Draft,
    { uid = this.newUid(), number, learntAt, ...options }: CreateOptions = {},
  ): string {
    const clean = this.redactor.draft(draft);
    // What is older than its batch was not written of the checkout as it is now.
    const isNew = options.createdAt === undefined;
    if (isNew) this.worded.add(uid);
    // A document has one current version, whatever the branch.
    const work = isNew && !isDocumentPart(draft) && this.sink.workIn(draft.project);
    this.#append([uid], {
      kind: 'create',
      ...clean,
      ...this.sink.file(draft.project),
      ...(work && { branch: { ...work, branch: this.redactor.text(work.branch) } }),
      ...(learntAt && learntAt < this.batch.at && { createdAt: learntAt }),
      ...options,
      mentions: options.mentions ?? this.#mentions(clean.content),
      number: number ?? this.numbers.next(),
    });
    return uid;
  }

  setContent(uid: string, content: string): void {
    const text = this.redactor.text(content);
    this.worded.add(uid);
    this.#set(uid, 'content', { text, mentions: this.#mentions(text) });
  }

  set<F extends 'importance' | 'pinned' | 'sameAs' | 'unjudged' | 'branch' | 'project'>(
    uid: string,
    field: F,
    value: Fields[F],
  ): void {
    // Naming the match in the envelope lets its purge bring the duplicate back into view.
    this.#set(uid, field, value, field === 'sameAs' && typeof value === 'string' ? [value] : []);
  }

  /** The caller says that a memory holds. Said on the default branch, it is no longer a branch's alone. */
  affirm({ uid, project }: { uid: string; project: string }): void {
    if (this.sink.workIn(project) !== null || !fold(entriesOf(this.db, uid)).memory?.branch) return;
    this.#set(uid, 'branch', null);
  }

  move(uid: string, project: string): void {
    this.#set(uid, 'project', this.sink.file(project));
  }

  changeProjects(...changes: ProjectChange[]): void {
    this.#append([PROJECTS_UID], ...changes.map((change) => redactPayload(this.redactor, change)));
  }

  trash(uid: string, reason?: string): void {
    this.#set(uid, 'trashed', { reason: reason === undefined ? null : this.redactor.text(reason) });
  }

  restore(uid: string): void {
    this.#set(uid, 'trashed', null);
  }

  setTags(uid: string, tags: string[]): void {
    const { memory, versions } = fold(entriesOf(this.db, uid));
    const wanted = tags.map((tag) => this.#cleanTag(tag));
    const held = memory?.tags ?? [];
    const changes: Payload[] = [];
    for (const tag of new Set([...held, ...wanted])) {
      const present = wanted.includes(tag);
      if (present === held.includes(tag)) continue;
      const replaces = versions.get(versionKey('tag', tag)) ?? memory?.hlc ?? 0;
      changes.push({ kind: 'tag', tag, present, replaces });
    }
    this.#append([uid], ...changes);
  }

  setMetadata(uid: string, metadata: Metadata): void {
    const { memory, versions } = fold(entriesOf(this.db, uid));
    const wanted = new Map(Object.entries(this.redactor.value(metadata)));
    const held = new Map(Object.entries(memory?.metadata ?? {}));
    const changes: Payload[] = [];
    for (const key of new Set([...held.keys(), ...wanted.keys()])) {
      const value = wanted.get(key) ?? null;
      if (JSON.stringify(value) === JSON.stringify(held.get(key) ?? null)) continue;
      const replaces = versions.get(versionKey('meta', key)) ?? memory?.hlc ?? 0;
      changes.push({ kind: 'meta', key, value, replaces });
    }
    this.#append([uid], ...changes);
  }

  /** Sets or removes one half of a link, or with a type of that kind, of a lineage. */
  setLink(
    source: string,
    target: string,
    type: string | null,
    slot: Slot = isLineage(type) ? 'lineage' : 'link',
  ): void {
    const { links, lineage, versions } = fold(entriesOf(this.db, source));
    if (((slot === 'link' ? links : lineage).get(target) ?? null) === type) return;
    const replaces = versions.get(versionKey('link', target)) ?? 0;
    this.#append([source, target], { kind: 'link', type, slot, replaces });
  }

  /** Sets both halves. With null it removes the link, and leaves a lineage. */
  connect(from: string, to: string, type: EdgeType | null): void {
    this.setLink(from, to, type);
    this.setLink(to, from, type && REVERSE_EDGES[type]);
  }

  /** Makes two memories stand to each other as they once did. */
  setRelation(uid: string, other: string, { forward, backward, beside, doubt }: Relation): void {
    const halves = [
      [uid, other, forward, beside?.[0]],
      [other, uid, backward, beside?.[1]],
    ] as const;
    for (const [source, target, type, link = null] of halves) {
      if (isLineage(type)) this.setLink(source, target, link);
      else this.setLink(source, target, null, 'lineage');
      this.setLink(source, target, type);
    }
    this.setDoubt(uid, other, doubt);
  }

  /** Says what the memories `by` do to some words of `uid`. A purge of either erases the quote. */
  mark(uid: string, marks: (Quote & { by: string; standing: Standing | null })[]): void {
    this.sink.append(
      ...marks.map(({ by, text, start, standing }) => ({
        uids: [uid, by],
        payload: JSON.stringify({ kind: 'statement', text, start, standing } satisfies Payload),
      })),
    );
  }

  setDoubt(newer: string, older: string, doubt: Doubt | null): void {
    const { doubts, versions } = fold(entriesOf(this.db, newer));
    if (doubt === null && !doubts.has(older)) return;
    const replaces = versions.get(versionKey('doubt', older)) ?? 0;
    this.#append([newer, older], {
      kind: 'doubt',
      doubt: doubt && { ...doubt, reason: this.redactor.text(doubt.reason) },
      replaces,
    });
  }

  /** Records a decision about `uid`, and returns its id. `quoted` are the memories it speaks of. */
  decide(uid: string, decision: Omit<Decision, 'id'>, quoted: string[] = []): string {
    const id = `d${this.newUid().slice(0, 10)}`;
    const reason = this.redactor.text(decision.reason);
    const skipped = decision.skipped && this.redactor.draft(decision.skipped);
    const targets = decision.targets.map((target) => target.uid);
    const marked = decision.marked?.flatMap((mark) => [mark.uid, mark.by]) ?? [];
    const uids = new Set([uid, ...targets, ...marked, ...quoted]);
    const filing = this.sink.file(decision.project);
    this.#append([...uids], {
      kind: 'decision',
      decision: { ...decision, ...filing, id, reason, skipped },
    });
    return id;
  }

  /** Stores bytes that a memory's metadata can name by the `src` that this returns. */
  attach(uid: string, { type, data }: Attachment): string {
    const id = digest(data);
    if (!new Attachments(this.db).isAttached(id, uid))
      this.#append([id, uid], { kind: 'attachment', type, data });
    return ATTACHMENT_SCHEME + id;
  }

  /** Says what this text of a memory names in its repository. */
  anchor(uid: string, content: string, anchored: Anchored): void {
    const change = { kind: 'anchors', of: digest(content), ...anchored } as const;
    this.#append([uid], redactPayload(this.redactor, change));
  }

  recordWarning(warned: Warned): void {
    this.batch.local = { warned };
  }

  markUndone(uid: string, decision: string): void {
    this.#append([uid], { kind: 'undo', decision });
  }

  /** Marks one of a memory's events as consumed. */
  consume(uid: string, event: number): void {
    this.#append([uid], { kind: 'consume', event });
  }

  /** Makes a change that an export holds. */
  replay(uids: string[], payload: Payload): void {
    const textsOf = (named: string[]): string[] => writtenTexts(this.db, named);
    this.#append(uids, redactChange(this.redactor, uids, payload, textsOf));
  }

  purge(uid: string): void {
    this.sink.purge(uid);
  }

  #set<F extends keyof Fields>(
    uid: string,
    field: F,
    value: Fields[F],
    others: string[] = [],
  ): void {
    const { memory, versions } = fold(entriesOf(this.db, uid));
    const replaces = versions.get(versionKey('set', field)) ?? memory?.hlc ?? 0;
    this.#append([uid, ...others], { kind: 'set', field, value, replaces } as SetField);
  }

  /** A bulk action gives the same few to thousands of memories. */
  #cleanTag(tag: string): string {
    if (!this.#tags.has(tag)) this.#tags.set(tag, this.redactor.text(tag));
    return this.#tags.get(tag)!;
  }

  #append(uids: string[], ...payloads: Payload[]): void {
    this.sink.append(...payloads.map((payload) => ({ uids, payload: JSON.stringify(payload) })));
  }

  #mentions(text: string): Mentions {
    const mentions: Mentions = {};
    for (const digits of mentionedNumbers(text)) {
      const uid = this.db.value<string>(
        'SELECT uid FROM memories WHERE number = ?',
        Number(digits),
      );
      if (uid) mentions[digits] = uid;
    }
    return mentions;
  }
}
