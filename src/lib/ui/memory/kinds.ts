import type { Kind } from '../../model/kinds';

export const KIND_NAMES: Record<Kind, string> = {
  note: 'Note',
  todo: 'TODO',
  issue: 'Issue',
  document: 'Document',
  fragment: 'Fragment',
};
