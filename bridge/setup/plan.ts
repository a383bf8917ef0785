import type { Feature } from '../hook/features';
import type { Launch } from './launch';

/** One change, worked out in full before anything is written. */
export interface Step {
  /** What it does, then the details. */
  lines: string[];
  /** The one file that it changes. */
  path: string;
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

export interface Plan {
  /** None means that all is as asked. */
  steps: Step[];
  /** For the user to read in any case. */
  notes?: string[];
  /** What is left for the user to do once the steps are made. */
  next?: string;
}

export interface Client {
  title: string;
  isInstalled(): boolean;
  /** The words with which its server and its hooks start Memora, as far as set-up may have written them. */
  programs(): string[][];
  plan(request: Request): Plan;
}
