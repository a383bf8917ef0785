/** Generates text with a graph from `training/export_language.py`, on Transformers.js. */
import { Tensor, type PreTrainedModel, type PreTrainedTokenizer } from '@huggingface/transformers';
import { contextExceeded } from '../../features/counsel/reply';
import { pause } from '../../shared/pause';
import type { Prompt } from '../../model/ports';
import { grammarOf, type Grammar } from './grammar';

/** Of a prompt, in one run. A request to stop is heard between runs. */
const CHUNK_TOKENS = 64;
/** Taken from a token's logit each time that it is written, or small models go round in circles. */
const REPEAT_PENALTY = 0.4;

export class Decoder {
  interrupted = false;

  /** The tokens whose rows `#past` holds. The next prompt often starts with them. */
  #seen: number[] = [];
  readonly #past: Float32Array;
  readonly #rowSize: number;
  readonly #texts = new Map<number, string>();

  /** `row` is the shape of what the model keeps of one token. */
  constructor(
    private readonly tokenizer: PreTrainedTokenizer,
    private readonly model: PreTrainedModel,
    private readonly row: number[],
    private readonly context: number,
  ) {
    this.#rowSize = row.reduce((a, b) => a * b);
    this.#past = new Float32Array(context * this.#rowSize);
  }

  async complete(
    { messages, maxTokens, schema }: Prompt,
    onText: (text: string) => void,
  ): Promise<string> {
    const { tokenizer } = this;
    this.interrupted = false;
    const template = tokenizer.apply_chat_template(messages, {
      add_generation_prompt: true,
      tokenize: false,
    });
    const prompt = tokenizer.encode(template as string, { add_special_tokens: false });
    if (prompt.length + maxTokens > this.context) throw contextExceeded(this.context);

    let kept = 0;
    while (kept < prompt.length - 1 && this.#seen[kept] === prompt[kept]) kept++;
    this.#seen.length = kept;

    const grammar = schema && grammarOf(schema);
    const written: number[] = [];
    let text = '';
    for (let unread = prompt.slice(kept); written.length < maxTokens && !this.interrupted;) {
      const logits = await this.#read(unread.splice(0, CHUNK_TOKENS));
      if (unread.length > 0) continue;
      if (!grammar) for (const token of written) logits[token]! -= REPEAT_PENALTY;
      const token = grammar ? this.#likeliestAllowed(logits, grammar, text) : likeliest(logits);
      if (token === undefined || token === tokenizer.eos_token_id) break;
      written.push(token);
      unread = [token];
      text = this.#decode(written);
      // A character may take several tokens.
      if (!text.endsWith('\ufffd')) onText(text);
      if (grammar?.isWhole(text)) break;
    }
    return text;
  }

  async #read(tokens: number[]): Promise<Float32Array> {
    const end = this.#seen.length * this.#rowSize;
    const { logits, fresh } = (await this.model({
      input_ids: new Tensor('int64', BigInt64Array.from(tokens, BigInt), [tokens.length]),
      past: new Tensor('float32', this.#past.subarray(0, end), [this.#seen.length, ...this.row]),
    })) as Record<'logits' | 'fresh', Tensor>;
    this.#past.set(fresh.data as Float32Array, end);
    this.#seen.push(...tokens);
    await pause();
    return logits.data as Float32Array;
  }

  #decode(tokens: number[]): string {
    return this.tokenizer.decode(tokens, {
      skip_special_tokens: true,
      clean_up_tokenization_spaces: false,
    });
  }

  #likeliestAllowed(logits: Float32Array, grammar: Grammar, text: string): number | undefined {
    const fits = (token: number): boolean => {
      if (!this.#texts.has(token)) this.#texts.set(token, this.#decode([token]));
      const more = this.#texts.get(token)!;
      return more !== '' && grammar.allows(text + more);
    };
    const first = likeliest(logits);
    return fits(first)
      ? first
      : [...logits.keys()].sort((a, b) => logits[b]! - logits[a]!).find(fits);
  }
}

function likeliest(logits: Float32Array): number {
  return logits.reduce((best, logit, token) => (logit > logits[best]! ? token : best), 0);
}
