/** The models that the core is handed by whoever runs it. */
import type { ModelRole } from '../shared/catalog';

export const LABELS = ['duplicate', 'update', 'contradiction', 'related', 'new'] as const;
export type Label = (typeof LABELS)[number];

export interface Embedder {
  /** Recorded with every vector, so that two models' vectors never mix. */
  readonly id: string;
  /** Unit vectors, one for each text. */
  embed(texts: string[]): Promise<Float32Array[]>;
  /** The same on a second worker, which takes a second to start. For a large backlog. */
  spare?: (texts: string[]) => Promise<Float32Array[]>;
}

export interface Pair {
  stored: string;
  fact: string;
}

/** The judge also tells the two kinds of update apart: a change, and the same with more. */
export const CLASSES = [
  'duplicate',
  'extension',
  'update',
  'contradiction',
  'related',
  'new',
] as const;
export type Odds = Record<(typeof CLASSES)[number], number>;

/** Two texts, each cut at white space into pieces. */
export interface Pieces {
  stored: string[];
  fact: string[];
}

/** How likely a piece is to take part in a change, or in a contradiction. */
export interface Effect {
  update: number;
  contradiction: number;
}

export interface Verdict {
  odds: Odds;
  /** One for each piece. */
  stored: Effect[];
  fact: Effect[];
}

export interface JudgeCard {
  name: string;
  /** The most tokens of a pair that the judge reads. */
  window: number;
  /** The probability from which each answer is given. */
  gates: {
    duplicate: number;
    /** For a fact to repeat a much longer text, in which most words can be found. */
    excerpt: number;
    extension: number;
    update: number;
    contradiction: number;
    suspect: number;
    /** The least for hiding anything in a language other than English. */
    foreign: number;
  };
  /** ISO 639-1 codes of the languages on which it was measured. */
  languages: string[];
}

export interface Judge {
  readonly card: JudgeCard;
  /** Null for a pair that does not fit the window. */
  classify(pairs: Pieces[]): Promise<(Verdict | null)[]>;
}

export interface Reranker {
  /** How well each passage answers the query, as logits. */
  score(query: string, passages: string[]): Promise<number[]>;
}

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** The part of JSON Schema that every back end can hold a reply to. All properties are required. */
export interface ReplySchema {
  type?: string;
  enum?: string[];
  anyOf?: ReplySchema[];
  items?: ReplySchema;
  properties?: Record<string, ReplySchema>;
  required?: string[];
  additionalProperties?: false;
}

export interface Prompt {
  messages: ChatMessage[];
  /** The most tokens of the reply. */
  maxTokens: number;
  /** With it, the reply is JSON of this form. */
  schema?: ReplySchema;
}

export interface Listening {
  signal?: AbortSignal;
  /** Gets the whole reply so far. */
  onText?: (text: string) => void;
}

export interface LanguageModel {
  readonly name: string;
  /** The most tokens of a prompt and its reply. */
  readonly context: number;
  /** Rejects when it is stopped, and with `context_exceeded` for a prompt that does not fit. */
  complete(prompt: Prompt, listening?: Listening): Promise<string>;
}

/** A language model that is lent to the engine. */
export interface Adviser extends LanguageModel {
  /** Whether it may decide what the judge doubts. Otherwise it only writes. */
  readonly decides: boolean;
}

export interface ModelStatus {
  id: string;
  role: ModelRole;
  /** `ready` is downloaded and usable, whether or not it is loaded. */
  state: 'absent' | 'downloading' | 'ready' | 'failed';
  loaded: boolean;
  bytes: number;
  received: number;
  device?: 'wasm' | 'webgpu';
  problem?: string;
}

/** Each getter waits for a downloaded model to load, and gives null for one that is not there. */
export interface Models {
  /** The embedder that the user chose. */
  readonly chosenEmbedder: string;
  embedder(id: string): Promise<Embedder | null>;
  judge(): Promise<Judge | null>;
  reranker(): Promise<Reranker | null>;
  /** The language model, if one is loaded now. This never loads one. */
  adviser?(): Promise<Adviser | null>;
  status(): ModelStatus[];
}
