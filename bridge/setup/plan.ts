import type { Feature } from '../hook/features';
import type { Launch } from './launch';

/** One change, worked out in full before anything is written. */
export interface Step {
  /** What it does, then the details. */
  lines: string[];
  apply(): void;
}

export interface Request {
  launch: Launch;
  remove: boolean;
  /** Whether another program's server that is named `memora` may be replaced. */
  force: boolean;
  /** Undefined keeps the earlier choice. */
  hooks: Feature[] | undefined;
}

export interface Client {
  title: string;
  isInstalled(): boolean;
  /** No steps means that all is as asked. `notes` are for the user to read in any case. */
  plan(request: Request): { steps: Step[]; notes?: string[] };
}
