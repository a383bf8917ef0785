import { PreTrainedTokenizer } from '@huggingface/transformers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadTokenizer, withoutImpliedMerges } from '../../../src/lib/runtime/models/tokenizer';

const bytes = (text: string) => new TextEncoder().encode(text);
const WORDS = ['a', 'b', 'c', '😀', 'bc', 'ab', 'ca', 'abc', 'aa', 'bca', 'a😀', 'aabc'];

const MODELS = {
  Unigram: {
    type: 'Unigram',
    unk_id: 3,
    vocab: [
      ...['[PAD]', '[CLS]', '[SEP]', '[UNK]'].map((text) => [text, 0]),
      ...WORDS.map((text, place) => [text, -3 - ((place * 7) % 5) - place / 50]),
    ],
  },
  BPE: {
    type: 'BPE',
    ignore_merges: true,
    vocab: Object.fromEntries(WORDS.map((text, id) => [text, id])),
    merges: WORDS.flatMap((whole) =>
      WORDS.flatMap((a) => WORDS.filter((b) => a + b === whole).map((b) => [a, b])),
    ),
  },
};

test.each(Object.entries(MODELS))('%s gives the library’s tokens without its index', (_, model) => {
  const steps = { normalizer: null, pre_tokenizer: null, post_processor: null, decoder: null };
  const file = JSON.stringify({ ...steps, added_tokens: [], model });
  const whole = new PreTrainedTokenizer(JSON.parse(file), {});
  const lean = loadTokenizer(bytes(withoutImpliedMerges(bytes(file))), bytes('{}'));

  expect(lean.encode('cabc').length).toBeLessThan(4);
  const texts = fc.string({ unit: fc.constantFrom('a', 'b', 'c', '😀', 'x'), maxLength: 20 });
  fc.assert(
    fc.property(texts, (text) => void expect(lean.encode(text)).toEqual(whole.encode(text))),
  );
});
