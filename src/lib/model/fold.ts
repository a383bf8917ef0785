/**
 * A memory's state as a pure function of its changes. Replicas that hold the same changes agree,
 * in whatever order they came, and a prefix of the changes gives the state at an earlier time.
 */
import { isLineage, type Mark } from './lineage';
import type {
  Anchoring,
  Create,
  Decision,
  Doubt,
  Entry,
  Fields,
  Mentions,
  Metadata,
  Payload,
  SetField,
} from './payloads';
import type { Filing } from './project-records';

export interface Revision {
  content: string;
  at: number;
  agent: string | null;
}

export interface FoldedMemory {
  filing: Filing;
  preferredNumber: number;
  hlc: number;
  /** Every text that it has had, oldest first. The last is the present one. */
  revisions: Revision[];
  mentions: Mentions;
  tags: string[];
  metadata: Metadata;
  createdAt: number;
  updatedAt: number | null;
  trashedAt: number | null;
  trashReason: string | null;
  sameAs: string | null;
  unjudged: string | null;
  branch: Fields['branch'];
  importance: number;
  pinned: boolean;
  agent: string | null;
}

export interface Folded {
  memory: FoldedMemory | null;
  links: Map<string, string>;
  lineage: Map<string, string>;
  /** What later memories do to its statements, oldest first, by `markKey`. */
  marks: Map<string, Mark>;
  doubts: Map<string, Doubt>;
  anchoring: Anchoring | null;
  decisions: Map<string, { decision: Decision; hlc: number; at: number; undone: boolean }>;
  /** The clock of the last change to each field, by `versionKey`. */
  versions: Map<string, number>;
}

export function versionKey(kind: string, name: string): string {
  return `${kind}:${name}`;
}

/** Without the place of the words, which an edit can move. */
function markKey({ by, text }: Omit<Mark, 'standing'>): string {
  return `${by} ${text}`;
}

export function fold(entries: Entry[]): Folded {
  const state: Folded = {
    memory: null,
    links: new Map(),
    lineage: new Map(),
    marks: new Map(),
    doubts: new Map(),
    anchoring: null,
    decisions: new Map(),
    versions: new Map(),
  };
  // A retry can create a memory after changes that followed the attempt which was voided.
  const birth = entries.find(({ payload }) => payload.kind === 'create');
  if (birth) state.memory = born(birth.payload as Create, birth);
  for (const entry of entries) apply(state, entry);
  return state;
}

export function tagsAfter(tags: string[], change: Payload): string[] {
  if (change.kind === 'create') return change.tags;
  if (change.kind !== 'tag') return tags;
  return [...tags.filter((tag) => tag !== change.tag), ...(change.present ? [change.tag] : [])];
}

function born(create: Create, { hlc, at, agent }: Entry): FoldedMemory {
  const createdAt = create.createdAt ?? at;
  return {
    filing: { project: create.project, projectId: create.projectId },
    preferredNumber: create.number,
    hlc,
    revisions: [{ content: create.content, at: createdAt, agent }],
    mentions: create.mentions,
    tags: create.tags,
    // Without a prototype, any key can be assigned.
    metadata: Object.assign(Object.create(null) as Metadata, create.metadata),
    createdAt,
    updatedAt: create.updatedAt ?? null,
    trashedAt: null,
    trashReason: null,
    sameAs: null,
    unjudged: create.unjudged ?? null,
    branch: create.branch ?? null,
    importance: 1,
    pinned: false,
    agent,
  };
}

function apply(state: Folded, entry: Entry): void {
  const { payload, other, hlc, at } = entry;
  const { memory } = state;
  const stamp = (name: string): void =>
    void state.versions.set(versionKey(payload.kind, name), hlc);

  switch (payload.kind) {
    case 'set':
      stamp(payload.field);
      if (memory) setField(memory, payload, entry);
      break;
    case 'tag':
      stamp(payload.tag);
      if (!memory) break;
      memory.tags = tagsAfter(memory.tags, payload);
      memory.updatedAt = at;
      break;
    case 'meta':
      stamp(payload.key);
      if (!memory) break;
      if (payload.value === null) delete memory.metadata[payload.key];
      else memory.metadata[payload.key] = payload.value;
      memory.updatedAt = at;
      break;
    case 'link': {
      stamp(other!);
      const { type, slot } = payload;
      if (slot !== 'lineage') setOrDelete(state.links, other!, isLineage(type) ? null : type);
      if (slot !== 'link') setOrDelete(state.lineage, other!, isLineage(type) ? type : null);
      break;
    }
    case 'statement': {
      const { text, start, standing } = payload;
      const quote = { by: other!, text, start };
      setOrDelete(state.marks, markKey(quote), standing && { ...quote, standing });
      break;
    }
    case 'doubt':
      stamp(other!);
      setOrDelete(state.doubts, other!, payload.doubt);
      break;
    case 'anchors':
      state.anchoring = payload;
      break;
    case 'decision':
      state.decisions.set(payload.decision.id, {
        decision: payload.decision,
        hlc,
        at,
        undone: false,
      });
      break;
    case 'undo': {
      const decided = state.decisions.get(payload.decision);
      if (decided) decided.undone = true;
    }
  }
}

function setField(memory: FoldedMemory, change: SetField, { at, agent }: Entry): void {
  switch (change.field) {
    case 'content':
      memory.revisions.push({ content: change.value.text, at, agent });
      memory.mentions = change.value.mentions;
      memory.updatedAt = at;
      break;
    case 'trashed':
      memory.trashedAt = change.value ? at : null;
      memory.trashReason = change.value?.reason ?? null;
      break;
    case 'project':
      memory.filing = change.value;
      break;
    case 'importance':
      memory.importance = change.value;
      break;
    case 'pinned':
      memory.pinned = change.value;
      break;
    case 'branch':
      memory.branch = change.value;
      break;
    case 'sameAs':
    case 'unjudged':
      memory[change.field] = change.value;
  }
}

function setOrDelete<V>(map: Map<string, V>, key: string, value: V | null): void {
  if (value === null) map.delete(key);
  else map.set(key, value);
}
