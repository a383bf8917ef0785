import type { AppKind, NoteKind } from '../../model/kinds';

export const KIND_NAMES: Record<AppKind, string> = {
  note: 'Note',
  todo: 'TODO',
  issue: 'Issue',
  document: 'Document',
  fragment: 'Fragment',
};

export const NOTE_NAMES: Record<NoteKind, string> = {
  fact: 'Fact',
  decision: 'Decision',
  rule: 'Rule',
  rejection: 'Rejection',
  status: 'Status',
};
