import type { AppKind } from '../../model/kinds';

export const KIND_NAMES: Record<AppKind, string> = {
  note: 'Note',
  todo: 'TODO',
  issue: 'Issue',
  document: 'Document',
  fragment: 'Fragment',
};
