/**
 * The library's tokenizers, without their two large indexes. Its trie of the judge's pieces and its
 * table of the multilingual embedder's merges say nothing that the vocabulary does not.
 */
import { PreTrainedTokenizer } from '@huggingface/transformers';

type Piece = [text: string, score: number];

interface TokenizerFile {
  model: { type: string; vocab: Piece[] | object; merges?: unknown[]; ignore_merges?: boolean };
}

/** The fields of the library's `Unigram` and `BPE` that are set here. */
interface Model {
  tokens_to_ids: Map<string, number>;
  scores: number[];
  unk_score: number;
  trie: { common_prefix_search(chars: string[], start: number): string[] };
  bpe_ranks: { get(pair: string): number | undefined };
}

/** Enough pieces to hold the special tokens, which the library looks up at once. */
const FIRST_PIECES = 4;
/** As in SentencePiece. */
const UNKNOWN_PENALTY = 10;
const START_CHARS = 3;

const parse = (file: Uint8Array): unknown => JSON.parse(new TextDecoder().decode(file));

/** In a vocabulary from tiktoken, any two tokens that spell a third merge, in the order of its id. */
export function withoutImpliedMerges(file: Uint8Array): string {
  const json = parse(file) as TokenizerFile;
  if (json.model.ignore_merges) json.model.merges = [];
  return JSON.stringify(json);
}

export function loadTokenizer(file: Uint8Array, config: Uint8Array): PreTrainedTokenizer {
  const json = parse(file) as TokenizerFile;
  const { type, vocab, merges } = json.model;
  const pieces = type === 'Unigram' ? (vocab as Piece[]) : undefined;
  if (pieces) json.model.vocab = pieces.slice(0, FIRST_PIECES);
  const tokenizer = new PreTrainedTokenizer(json, parse(config));
  const model = tokenizer._tokenizer.model as unknown as Model;
  json.model.vocab = [];
  if (pieces) addPieces(model, pieces);
  if (merges?.length === 0)
    model.bpe_ranks = {
      get: (pair) => model.tokens_to_ids.get((JSON.parse(pair) as string[]).join('')),
    };
  return tokenizer;
}

function addPieces(model: Model, pieces: Piece[]): void {
  // The closure below must not keep `pieces` alive.
  const count = pieces.length;
  const longestByStart = new Map<string, number>();
  pieces.forEach(([text, score], id) => {
    model.tokens_to_ids.set(text, id);
    model.scores[id] ??= score;
    model.unk_score = Math.min(model.unk_score, score - UNKNOWN_PENALTY);
    const start = text.slice(0, START_CHARS);
    longestByStart.set(start, Math.max(longestByStart.get(start) ?? 0, text.length));
  });
  model.trie = {
    common_prefix_search(chars, at) {
      const start = chars
        .slice(at, at + START_CHARS)
        .join('')
        .slice(0, START_CHARS);
      let prefix = '';
      return chars
        .slice(at, at + (longestByStart.get(start) ?? START_CHARS))
        .map((char) => (prefix += char))
        .filter((text) => model.tokens_to_ids.get(text)! < count);
    },
  };
}
