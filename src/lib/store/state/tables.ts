/** The tables that hold a state: the present one, or a past one that `pastTables` has built. */
export interface Tables {
  memories: string;
  links: string;
  lineage: string;
  /** A view of the links and the lineage together, for showing. */
  edges: string;
  marks: string;
  doubts: string;
}

export const PRESENT: Tables = {
  memories: 'memories',
  links: 'links',
  lineage: 'lineage',
  edges: 'edges',
  marks: 'marks',
  doubts: 'doubts',
};

/** SQL: the memory under this alias is neither in the trash nor collapsed into another. */
export function isLive(alias: string): string {
  return `(${alias}.trashed_at IS NULL AND ${alias}.same_as IS NULL)`;
}

/** SQL: the memory under this alias is live and has not been superseded. */
export function isCurrent(alias: string): string {
  return `(${isLive(alias)} AND NOT ${alias}.superseded)`;
}
