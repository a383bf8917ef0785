/** One loaded model, with Transformers.js. It runs in a worker of its own. */
import {
  BertModel,
  env,
  PretrainedConfig,
  Tensor,
  type PreTrainedTokenizer,
} from '@huggingface/transformers';
import { CLASSES, type Effect, type Odds, type Pieces, type Verdict } from '../../model/ports';
import type { ModelSpec } from '../../shared/catalog';
import type { TokenTable } from './token-table';
import { loadTokenizer } from './tokenizer';

export type Device = 'wasm' | 'webgpu';

const EMBEDDER_WINDOW = 256;
const RERANKER_WINDOW = 320;

/** Gives a file of the model's repository by its path, or one of the app's own. */
export type ReadFile = (path: string) => Promise<Uint8Array<ArrayBuffer>>;

export interface Network {
  graph: Uint8Array<ArrayBuffer>;
  /** The file that the graph's weights point into. */
  weights?: { path: string; data: Uint8Array };
  /** For a graph that has none of its own, and takes the tokens' rows. */
  table?: TokenTable;
  tokenizer: Uint8Array;
}

export async function plainNetwork(spec: ModelSpec, read: ReadFile): Promise<Network> {
  const { path } = spec.files.find((file) => !file.path.endsWith('.json'))!;
  const [tokenizer, graph, data] = await Promise.all([
    read('tokenizer.json'),
    read(spec.graph ?? path),
    spec.graph ? read(path) : undefined,
  ]);
  return { tokenizer, graph, weights: data && { path, data } };
}

function softmax(logits: number[]): number[] {
  const weights = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

export class Runner {
  private constructor(
    private readonly tokenizer: PreTrainedTokenizer,
    private readonly model: BertModel,
    private readonly table?: TokenTable,
  ) {}

  static async load(
    spec: ModelSpec,
    device: Device,
    read: ReadFile,
    { graph, weights, table, tokenizer: vocabulary }: Network,
  ): Promise<Runner> {
    // The library asks its cache first. With the graph served from there, it fetches nothing.
    env.useBrowserCache = false;
    env.useCustomCache = true;
    env.customCache = {
      match: (key: string) =>
        Promise.resolve(key.endsWith('.onnx') ? new Response(graph) : undefined),
      put: () => Promise.resolve(),
    };
    // Every model here is an encoder that takes token ids, which is all that this class assumes.
    const loading = BertModel.from_pretrained(spec.repo, {
      config: new PretrainedConfig({ model_type: 'bert' }),
      device,
      dtype: 'fp32',
      session_options: { externalData: weights ? [weights] : [] },
    });
    const tokenizing = read('tokenizer_config.json').then((config) =>
      loadTokenizer(vocabulary, config),
    );
    const [tokenizer, model] = await Promise.all([tokenizing, loading]);
    env.customCache = null;
    return new Runner(tokenizer, model, table);
  }

  /** The mean of the graph's states, at unit length. One text at a time: padding would shift it. */
  async embed(texts: string[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const text of texts) {
      const output = await this.#run(this.#fitted([text], EMBEDDER_WINDOW));
      const states = output.last_hidden_state!;
      const size = states.dims[2]!;
      const sum = new Float32Array(size);
      const values = states.data as Float32Array;
      for (let start = 0; start < values.length; start += size)
        for (let at = 0; at < size; at++) sum[at]! += values[start + at]!;
      const length = Math.hypot(...sum);
      vectors.push(sum.map((value) => value / length));
    }
    return vectors;
  }

  /** A piece's logits are the mean of its tokens', as in training. */
  async classify(pairs: Pieces[], window: number): Promise<(Verdict | null)[]> {
    const verdicts: (Verdict | null)[] = [];
    for (const pair of pairs) {
      const [stored, fact] = [pair.stored, pair.fact].map((pieces) =>
        pieces.map((piece) => this.#tokens(piece)),
      ) as [number[][], number[][]];
      const parts = [stored.flat(), fact.flat()];
      if (parts.flat().length + 3 > window) {
        verdicts.push(null);
        continue;
      }
      const output = await this.#run(parts);
      const tags = output.tags!.data as Float32Array;
      const effectsFrom = (at: number, pieces: number[][]): Effect[] =>
        pieces.map(({ length }) => {
          const mean = [0, 0, 0];
          for (const end = at + length; at < end; at++)
            for (const tag of [0, 1, 2]) mean[tag]! += tags[3 * at + tag]! / length;
          const [, update, contradiction] = length > 0 ? softmax(mean) : [1, 0, 0];
          return { update: update!, contradiction: contradiction! };
        });
      const odds = softmax([...(output.logits!.data as Float32Array)]);
      verdicts.push({
        odds: Object.fromEntries(CLASSES.map((name, place) => [name, odds[place]])) as Odds,
        stored: effectsFrom(1, stored),
        fact: effectsFrom(parts[0]!.length + 2, fact),
      });
    }
    return verdicts;
  }

  async score(query: string, passages: string[]): Promise<number[]> {
    const scores: number[] = [];
    for (const passage of passages) {
      const output = await this.#run(this.#fitted([query, passage], RERANKER_WINDOW));
      scores.push((output.logits!.data as Float32Array)[0]!);
    }
    return scores;
  }

  #tokens(text: string): number[] {
    return this.tokenizer.encode(this.#defuse(text), { add_special_tokens: false });
  }

  /** The texts' tokens, with the longer text cut until they fit the window. */
  #fitted(texts: string[], window: number): number[][] {
    const parts = texts.map((text) => this.#tokens(text));
    const room = window - parts.length - 1;
    while (parts.reduce((sum, part) => sum + part.length, 0) > room)
      parts.reduce((a, b) => (b.length > a.length ? b : a)).pop();
    return parts;
  }

  /** Runs `[CLS] first [SEP] second [SEP]`. */
  async #run(parts: number[][]): Promise<Record<string, Tensor | undefined>> {
    const [open, close] = this.tokenizer.encode('') as [number, number];
    const ids = [open, ...parts.flatMap((part) => [...part, close])];
    const tensor = (values: number[]): Tensor =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const words = await this.table?.lookUp(ids);
    return (await this.model({
      ...(words && {
        words: new Tensor('float32', words, [1, ids.length, words.length / ids.length]),
      }),
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map((_, index) => Number(index > parts[0]!.length + 1))),
    })) as Record<string, Tensor>;
  }

  /** A text that spells out `[SEP]` must not become the token, and so pose as two texts. */
  #defuse(text: string): string {
    return this.tokenizer.all_special_tokens.reduce(
      (rest: string, token: string) => rest.replaceAll(token, `${token[0]} ${token.slice(1)}`),
      text,
    );
  }
}
