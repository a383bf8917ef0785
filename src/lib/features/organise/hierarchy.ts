import {
  allOf,
  containsEveryWord,
  CURRENT,
  IN_HIERARCHY,
  type Where,
} from '../../store/queries/conditions';
import { hierarchyPath } from '../../model/metadata';
import type { Memory } from '../../model/memory';
import { BY_SECTION } from '../../store/queries/orders';
import { previewOf } from '../../model/lineage';
import type { Call } from '../call';
import { fitRecord, pageWhole, type Paging } from '../results/paging';
import { toRecord, type MemoryRecord } from '../results/records';
import { treeOf, type Branch } from './tree';

type Leaf =
  { id: number; preview: string; tags: string[] } | (MemoryRecord & { hierarchy_path: string[] });

export interface HierarchyNode {
  name: string;
  path: string[];
  memories: Leaf[];
  children: HierarchyNode[];
  /** With those below it. */
  count: number;
}

type TreeRequest = { query?: string; include_root: boolean; compact: boolean; offset: number };

/** More than fit into an agent's page. */
const ROWS_PER_PAGE = 1_000;

export const pathOf = ({ metadata }: Memory): string[] => hierarchyPath(metadata.hierarchy) ?? [];

export function hierarchyOf(
  call: Call,
  scope: Where,
  { query = '', include_root, compact, offset }: TreeRequest,
): { count: number; hierarchy: HierarchyNode | HierarchyNode[] } & Paging {
  const { store } = call;
  const filter = allOf(scope, CURRENT, containsEveryWord(query), !include_root && IN_HIERARCHY);
  const limit = call.paged ? offset + ROWS_PER_PAGE : -1;
  const memories = store.present.select(filter, { order: BY_SECTION, limit });
  const toLeaf = (memory: Memory): Leaf =>
    compact
      ? { id: memory.number, preview: previewOf(memory, 80, '...'), tags: memory.tags }
      : fitRecord(call, { ...toRecord(store, memory), hierarchy_path: pathOf(memory) });
  const toNode = ({ name, path, own, all, children }: Branch<Memory>): HierarchyNode => ({
    name,
    path,
    memories: own.map(toLeaf),
    children: children.map(toNode),
    count: all.length,
  });
  return pageWhole(call, memories, offset, (shown) => {
    const root = toNode(treeOf(shown, pathOf));
    return { count: shown.length, hierarchy: include_root ? root : root.children };
  });
}
