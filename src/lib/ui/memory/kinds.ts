import type { Kind } from '../../core/operations/app/cards';

export const KIND_NAMES: Record<Kind, string> = {
  note: 'Note',
  todo: 'TODO',
  issue: 'Issue',
  document: 'Document',
  fragment: 'Fragment',
};
