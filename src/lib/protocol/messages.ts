/**
 * What travels over `/ws` after the handshake, as one JSON object for each message.
 *
 * An engine joins:  join → batches…, vectors…, synced ← append…, rebuilding…, ready →
 * It is elected:    ← offer, accept →, ← serve
 * It answers:       ← call, append →, result →
 * It inquires:      inquiry →, ← findings   (of the caller, about its checkout, during a call)
 * It mends:         ← wanted, copies… →   (also before it is sent anything, when it joins)
 * It syncs:         ← sync, ask →, ← answer, append →, report →
 *
 * The hub handles a socket's messages in order and flushes each `append` before it goes on. So a
 * `result` never overtakes its write, and by `serve` the engine knows the fate of all that it sent.
 */
import type { Failure } from '../shared/errors';
import type { Span } from '../shared/spans';
import type { Batch, Place, VectorRecord, VersionVector } from '../shared/batch';
import type { SyncChange, SyncStatus, Target } from '../shared/sync';
import type { Outcome, Request } from '../shared/calls';
import type { KeptCheck } from '../shared/check';
import type { Inquiry } from '../shared/repository';
import type { Suggestion, Waiting } from '../shared/suggestions';

export const SOCKET_PATH = '/ws';
export const MODELS_PATH = '/models/';
/** The page that the headless browser opens: the engine, without any view. */
export const HEADLESS_PATH = '/engine';
export const MAX_MESSAGE_BYTES = 96 * 1024 * 1024;

export interface Build {
  version: string;
  /** A hash of the sources. */
  id: string;
  builtAt: number;
}

export interface Settings {
  /** The id of an embedder in the catalog. */
  embedder: string;
}

export interface Download {
  state: 'absent' | 'downloading' | 'ready' | 'failed';
  received: number;
  problem?: string;
}

export type EngineKind = 'tab' | 'headless';

export interface HubStatus {
  hub: { pid: number; url: string; version: string; build: string };
  engine: { kind: EngineKind; pid?: number } | null;
  /** The headless browser's main process, whether or not it is serving. On a full disk it is `inMemory`. */
  headless: { pid: number; inMemory?: true } | null;
  /** How many percent of its rebuild after an upgrade are done, while no engine can serve. */
  rebuilding?: number;
  agents: { name: string; project: string }[];
  models: Record<string, Download>;
  settings: Settings;
  /** The command that starts `memora mcp` on this machine. */
  mcpCommand: string[];
  problem?: Failure;
  /** The last check of each checkout. Only engines are told. */
  checks?: KeptCheck[];
  /** How many suggestions wait. Likewise. */
  suggestions?: number;
  /** Where what is left of lost memories is kept, which no purge reaches. Likewise. */
  remains?: string[];
}

export interface SyncSetup {
  /** Names the endpoint, credentials and secret together. */
  vault: string;
  secret: string;
  /** For a tab to use while the hub is down. */
  target: Target;
  status: SyncStatus;
}

export type Receipt = Pick<Batch, 'replica' | 'seq' | 'voided'>;

/** What an engine asks of the hub about sync. While it runs, the hub alone talks to the endpoint. */
export type Question =
  | { about: 'shelf'; vault: string; method: string; args: string }
  | { about: 'change'; change: SyncChange }
  | { about: 'round'; repair: boolean }
  | { about: 'invitation' };

/** `id` is the call's. The hub passes both on as they are. */
export type Inquiring = { type: 'inquiry'; id: string; turn: string; inquiry: Inquiry };
export type Findings = { type: 'findings'; turn: string; outcome: Outcome };

export type FromEngine =
  | Inquiring
  | {
      type: 'join';
      kind: EngineKind;
      build: string;
      store: string | null;
      vector: VersionVector;
      cursor: string;
    }
  | { type: 'append'; batches: Batch[] }
  /** The last answer to a `wanted` has no batches. */
  | { type: 'copies'; batches: Batch[] }
  /** Where this engine has only stand-ins. */
  | { type: 'holes'; places: Place[] }
  | { type: 'vectors'; records: VectorRecord[] }
  | { type: 'rebuilding'; percent: number }
  | { type: 'ready' }
  | { type: 'accept'; epoch: string }
  | { type: 'result'; epoch: string; id: string; outcome: Outcome }
  | { type: 'progress'; id: string; done: number; total: number }
  | { type: 'want'; model: string; verify?: boolean }
  | { type: 'configure'; settings: Partial<Settings> }
  | { type: 'broken'; kind: EngineKind; failure: Failure }
  | { type: 'ask'; id: number; question: Question }
  | { type: 'report'; vault: string; status: SyncStatus }
  | { type: 'pong' };

export type ToEngine =
  | Findings
  | { type: 'rejected'; failure: Failure }
  | { type: 'batches'; batches: Batch[] }
  | { type: 'vectors'; records: VectorRecord[]; cursor: string }
  | {
      type: 'synced';
      store: string;
      vector: VersionVector;
      numberFloor: number;
      wantVectors: boolean;
      /** The replica ids that may not be written under again. */
      retired: string[];
    }
  | { type: 'wanted'; spans: Span[] }
  /** The journal is whole, so a tab may throw its damaged database away. */
  | { type: 'refill' }
  | { type: 'ack'; receipts: Receipt[] }
  | { type: 'offer'; epoch: string }
  | { type: 'serve'; epoch: string }
  | { type: 'standby' }
  | { type: 'call'; epoch: string; request: Request }
  | { type: 'cancel'; id: string }
  | { type: 'status'; status: HubStatus }
  /** Null while sync is off. */
  | { type: 'sync'; setup: SyncSetup | null }
  | { type: 'answer'; id: number; outcome: Outcome }
  | { type: 'ping' };

export interface Settled {
  /** The paths of damaged copies, which are kept while anything is missing. */
  remains: string[];
}

/** All are counts of transactions. */
export interface Audit extends Settled {
  count: number;
  /** Damaged in the journal, and written anew from a browser since the hub started. */
  mended: number;
  /** Acknowledged, and in no copy that the hub can reach. */
  missing: number;
  /** Missing until this audit, which accepted their loss. */
  accepted: number;
}

export interface SuggestionCommands {
  suggestions: { args: undefined; result: Waiting[] };
  /** Keeps those that are new to the place. `shown` says that an agent has them already. */
  suggest: {
    args: Pick<Waiting, 'place' | 'project' | 'conversation'> & {
      suggestions: Suggestion[];
      shown?: boolean;
    };
    result: void;
  };
  /** Gives some to show to an agent. */
  takeSuggestions: {
    args: Pick<Waiting, 'place' | 'conversation'> & { limit: number };
    result: Waiting[];
  };
  /** Without ids, all of the place. */
  dismissSuggestions: { args: Pick<Waiting, 'place'> & { ids?: string[] }; result: number };
}

/** What a command-line client can ask of the hub itself. */
export interface Commands extends SuggestionCommands {
  status: { args: undefined; result: HubStatus };
  pair: { args: undefined; result: { link: string } };
  configure: { args: Partial<Settings>; result: Settings };
  sync: { args: SyncChange; result: SyncStatus | null };
  /** Waits until the journal has been refilled and what was purged has been erased. */
  settled: { args: undefined; result: Settled };
  /** Reads the whole journal, and mends what can be mended without loss. */
  audit: { args: { acceptLoss: boolean }; result: Audit };
  /** Has the serving engine start afresh from the journal. */
  refill: { args: undefined; result: null };
  stop: { args: undefined; result: { pids: number[] } };
}

export type FromClient =
  | Findings
  | { type: 'agent'; name: string; project: string }
  | { type: 'call'; request: Request }
  | { type: 'cancel'; id: string }
  | {
      [Name in keyof Commands]: {
        type: 'command';
        id: string;
        name: Name;
        args: Commands[Name]['args'];
      };
    }[keyof Commands];

export type ToClient =
  | Inquiring
  | { type: 'result'; id: string; outcome: Outcome }
  | { type: 'progress'; id: string; done: number; total: number };
