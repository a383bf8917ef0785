import { isShownIn } from '../../model/kinds';
import type { WorkType } from '../../model/items';
import type { Call } from '../call';
import { counselOf } from '../counsel/counsel';
import { cautionOf, sourceOf } from '../counsel/sources';
import { synthesise, type Synthesis } from '../counsel/writing';
import { about, currentAbout, discardedBy, collapseDuplicates, type Hop } from './gather';
import { linksFrom, withCollapsed, type CollapsedHit } from './gather';
import type { Metadata } from '../../model/payloads';
import type { Hit } from '../../search/follow';
import { prepareQuery } from '../../search/search';
import { allOf, openWork, withNumbers, type Where } from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import { preview } from '../../shared/preview';
import { formatTime } from '../../shared/time';
import {
  conflictsOf,
  noticeOf,
  toRejected,
  withinBudget,
  type Budgeted,
  type Cautions,
} from './budget';
import { round } from '../results/records';
import { Matcher } from '../../search/matching';

export interface DigestEntry {
  id: number;
  content_preview: string;
  tags: string[];
  metadata: Metadata | null;
  created_at: string;
  updated_at: string | null;
  score?: number;
  source?: 'seed' | 'active_hit' | 'topic_match';
  duplicates?: number[];
}

export interface LineageChain {
  /** The latest, oldest first. */
  ids: number[];
  /** How many versions came before those. */
  earlier?: number;
  active_ids: number[];
  /** The latest versions. */
  memories: DigestEntry[];
}

export const DIGEST_DEFAULTS = {
  k: 20,
  budget_chars: 16_000,
  preview_chars: 240,
  include_lineage: true,
  include_todos: true,
  include_related_hops: 1,
};

type Settings = typeof DIGEST_DEFAULTS;
type DigestRequest = Settings & {
  topic: string;
  seed_ids?: number[];
  synthesize?: boolean;
  debug?: boolean;
};

type Lists = Cautions &
  Record<'memories' | 'todos' | 'issues', DigestEntry[]> & {
    related_edges: Hop[];
    lineage_chains: LineageChain[];
  };

interface Digest extends Lists, Budgeted<Lists> {
  topic: string;
  notice?: string;
  synthesis?: Synthesis;
  memory_ids: number[];
  related_ids: number[];
  source_ids: number[];
  generated_at: string;
  parameters: Partial<Settings>;
  debug?: { hits: number; folded: number };
  warnings?: string[];
}

type Excerpt = (memory: Memory) => string;

const SYNTHESIS_CHARS = 1_600;
const MAX_HOPS = 3;
const MAX_EDGES = 200;
const CHAIN_VERSIONS = 5;
const CHAIN_IDS = 50;
/** Longer metadata values are left to memory_get. */
const METADATA_CHARS = 200;

export async function digestOf(call: Call, filter: Where, args: DigestRequest): Promise<Digest> {
  const { store } = call;
  const { present } = store;
  const { k, include_lineage, include_todos, budget_chars } = args;
  const chars = Math.min(args.preview_chars, Math.floor(budget_chars / 10));
  const hops = Math.min(args.include_related_hops, MAX_HOPS);
  const query = await prepareQuery(store, args.topic);
  const { warnings } = query;
  const matcher = new Matcher(store, query);
  const excerpt: Excerpt = (memory) => matcher.excerpt(memory, chars);

  const found = currentAbout(store, query, filter, k);
  const distinct = await collapseDuplicates(store, found, () => store.models.judge());
  const seeds = seedsOf(present, args.seed_ids ?? [], warnings);
  const isSeed = ({ memory }: Hit): boolean => seeds.some(({ uid }) => uid === memory.uid);
  const hits = distinct.filter((hit) => !isSeed(hit));
  const memories = [...seeds, ...withCollapsed(present, hits)];
  const edges = linksFrom(present, memories, hops, MAX_EDGES);

  const openItems = (type: WorkType): DigestEntry[] => {
    if (!include_todos) return [];
    const open = allOf(filter, openWork(type));
    const linked = withNumbers(edges.map(({ to }) => to));
    const entries = [
      ...present.select(allOf(open, linked)).map((memory) => toEntry(memory, excerpt)),
      ...about(store, query, open, k).map((hit) => toHitEntry(hit, excerpt, 'topic_match')),
    ];
    return [...new Map(entries.map((entry) => [entry.id, entry])).values()].sort(
      (a, b) => (b.score ?? 0) - (a.score ?? 0),
    );
  };

  const lists: Lists = {
    memories: [
      ...seeds.map((seed): DigestEntry => ({ ...toEntry(seed, excerpt), source: 'seed' })),
      ...hits.map((hit) => toHitEntry(hit, excerpt, 'active_hit')),
    ],
    rejected: discardedBy(store, memories).map((memory) => toRejected(present, memory, chars)),
    contradictions: conflictsOf(present, memories, chars),
    todos: openItems('todo'),
    issues: openItems('issue'),
    related_edges: edges,
    lineage_chains: include_lineage ? chainsOf(present, memories, excerpt) : [],
  };
  const shares = {
    memories: 3,
    rejected: 3,
    contradictions: 2,
    todos: 1,
    issues: 1,
    related_edges: 1,
    lineage_chains: 0.5,
  };
  const counsel = counselOf(call);
  const quotes = args.synthesize
    ? [...memories, ...discardedBy(store, memories)].map((memory) =>
        sourceOf(memory, cautionOf(present, memory), args.topic),
      )
    : [];
  const room = Math.min(SYNTHESIS_CHARS, Math.floor(budget_chars / 5));
  const synthesis =
    quotes.length > 0 ? await synthesise(counsel, args.topic, quotes, room) : undefined;
  if (args.synthesize && !synthesis)
    warnings.push(`synthesize had no effect: ${counsel.problem ?? 'nothing is known of this.'}`);

  return withinBudget(call, budget_chars, lists, shares, (kept) => {
    const { rejected, contradictions, ...rest } = kept;
    const memory_ids = kept.memories.map(({ id }) => id);
    const related_ids = [...new Set(kept.related_edges.map(({ to }) => to))].filter(
      (id) => !memory_ids.includes(id),
    );
    const others = [...rejected, ...kept.todos, ...kept.issues].map(({ id }) => id);
    const versions = kept.lineage_chains.flatMap(({ ids }) => ids);
    return {
      topic: preview(args.topic, chars),
      ...noticeOf(kept),
      ...(synthesis && { synthesis }),
      rejected,
      contradictions,
      ...rest,
      memory_ids,
      related_ids,
      source_ids: [...new Set([...memory_ids, ...versions, ...related_ids, ...others])],
      generated_at: new Date(store.now()).toISOString().replace(/\.\d+/, ''),
      parameters: { k, include_lineage, include_todos, include_related_hops: hops },
      ...(args.debug && { debug: { hits: found.length, folded: found.length - distinct.length } }),
      ...(warnings.length > 0 && { warnings }),
    };
  });
}

/** A superseded seed means its current version. */
function seedsOf(present: Snapshot, numbers: number[], warnings: string[]): Memory[] {
  const usable = numbers.filter((number) => present.find(number));
  const lost = numbers.filter((number) => !usable.includes(number));
  if (lost.length > 0)
    warnings.push(`seed_ids: unknown or in the trash: ${preview(lost.join(', '), 60)}.`);
  const heads = usable.flatMap((number) => present.chains.heads(present.require(number).uid));
  return present.byUids([...new Set(heads)]);
}

function chainsOf(present: Snapshot, memories: Memory[], excerpt: Excerpt): LineageChain[] {
  const seen = new Set<string>();
  const latest = (versions: Memory[]): number[] =>
    versions.slice(-CHAIN_IDS).map(({ number }) => number);
  return memories.flatMap((memory) => {
    if (seen.has(memory.uid) || !isShownIn('history', memory)) return [];
    const family = present.byUids(present.chains.family(memory.uid));
    for (const { uid } of family) seen.add(uid);
    if (family.length < 2) return [];
    return {
      ids: latest(family),
      ...(family.length > CHAIN_IDS && { earlier: family.length - CHAIN_IDS }),
      active_ids: latest(family.filter(({ superseded }) => !superseded)),
      memories: family.slice(-CHAIN_VERSIONS).map((version) => toEntry(version, excerpt)),
    };
  });
}

function toEntry(memory: Memory, excerpt: Excerpt): DigestEntry {
  const brief = Object.entries(memory.metadata).filter(
    ([, value]) => JSON.stringify(value).length <= METADATA_CHARS,
  );
  return {
    id: memory.number,
    content_preview: excerpt(memory),
    tags: memory.tags,
    metadata: brief.length > 0 ? Object.fromEntries(brief.slice(0, 20)) : null,
    created_at: formatTime(memory.createdAt),
    updated_at: memory.updatedAt === null ? null : formatTime(memory.updatedAt),
  };
}

function toHitEntry(
  { memory, score, duplicates }: CollapsedHit,
  excerpt: Excerpt,
  source: DigestEntry['source'],
): DigestEntry {
  return { ...toEntry(memory, excerpt), score: round(score), source, duplicates };
}
