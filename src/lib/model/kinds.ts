/** What the app tells memories apart by. */
export const KINDS = ['note', 'todo', 'issue', 'document', 'fragment'] as const;
export type Kind = (typeof KINDS)[number];

export const KIND_BY_TYPE = new Map<unknown, Kind>([
  ['todo', 'todo'],
  ['issue', 'issue'],
  ['document_root', 'document'],
  ['document_fragment', 'fragment'],
]);
