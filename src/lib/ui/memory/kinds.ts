import type { Kind } from '../../features/views/cards';

export const KIND_NAMES: Record<Kind, string> = {
  note: 'Note',
  todo: 'TODO',
  issue: 'Issue',
  document: 'Document',
  fragment: 'Fragment',
};
