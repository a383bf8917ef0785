/** What `memora check` finds, as the tool gives it and as the hub keeps it for the app. */
import { describeDrift, type Drift } from './repository';

/** A note, a line of a rule file, or a note that is such a line. */
export interface Finding {
  /** `file:line`, from the top of the repository. */
  location?: string;
  id?: number;
  preview?: string;
  drift?: Drift[];
  /** The newer memories that have retired the line, whole or in part. */
  replaced_by?: { id: number; preview?: string }[];
}

export interface Check {
  project: string;
  /** Absent outside a checkout. */
  folder?: string;
  checked: { notes: number; rule_files: number };
  total: number;
  findings: Finding[];
}

export interface KeptCheck extends Check {
  at: number;
}

export function describeFinding({ drift = [], replaced_by = [] }: Finding): string[] {
  return [
    ...drift.map(describeDrift),
    ...replaced_by.map(({ id, preview }) => `replaced by #${id}${preview ? `: ${preview}` : ''}`),
  ];
}
