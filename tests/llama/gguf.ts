/** Rewrites the catalog's SmolLM2 as GGUF, so that llama.cpp runs the very weights that the app does. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const HEAD_WIDTH = 64;
const ALIGNMENT = 32;
const [F32, BF16] = [0, 30];
const NAMES = {
  'model.': '',
  'layers.': 'blk.',
  embed_tokens: 'token_embd',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.o_proj': 'attn_output',
  'self_attn.': 'attn_',
  'mlp.': 'ffn_',
  _proj: '',
};

const u32 = (n: number) => Buffer.from(Uint32Array.of(n).buffer);
const u64 = (n: number) => Buffer.from(BigUint64Array.of(BigInt(n)).buffer);
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padded = (bytes: Buffer) =>
  Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);
const integer = (n: number) => [u32(4), u32(n)];
const float = (n: number) => [u32(6), Buffer.from(Float32Array.of(n).buffer)];
const string = (value: string) => [u32(8), text(value)];
const array = (type: number, items: Buffer[]) => [
  u32(9),
  u32(type),
  u64(items.length),
  Buffer.concat(items),
];

/** llama.cpp rotates neighbouring pairs of a head, where Transformers rotates its halves. */
function interleaved(data: Buffer, rows: number) {
  const size = data.length / rows;
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const place = row % HEAD_WIDTH;
      const from = row - place + (place >> 1) + (place % 2) * (HEAD_WIDTH / 2);
      return data.subarray(from * size, (from + 1) * size);
    }),
  );
}

function widened(data: Buffer) {
  const values = Uint32Array.from(
    { length: data.length / 2 },
    (_, i) => data.readUInt16LE(2 * i) << 16,
  );
  return Buffer.from(values.buffer);
}

export function writeGguf(folder: string, target: string) {
  const json = (name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const file = readFileSync(join(folder, 'model.safetensors'));
  const start = 8 + Number(file.readBigUInt64LE());
  const header: Record<string, any> = JSON.parse(file.toString('utf8', 8, start));
  const tensors = Object.entries(header)
    .filter(([, { shape }]) => shape)
    .map(([key, { shape, data_offsets }]) => {
      const name = Object.entries(NAMES).reduce((rest, [from, to]) => rest.replace(from, to), key);
      const stored = file.subarray(start + data_offsets[0], start + data_offsets[1]);
      const data =
        shape.length === 1
          ? widened(stored)
          : /attn_[qk]\./.test(name)
            ? interleaved(stored, shape[0])
            : stored;
      return { name: name.replace(/^norm/, 'output_norm'), shape, data: padded(data) };
    });

  const rows = (name: string): number => tensors.find((tensor) => tensor.name === name)!.shape[0];
  const { model, added_tokens } = json('tokenizer.json');
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a] - model.vocab[b]);
  const special = new Set(added_tokens.map(({ content }) => content));
  const metadata = Object.entries({
    'general.architecture': string('llama'),
    'llama.context_length': integer(8192),
    'llama.block_count': integer(tensors.filter(({ name }) => name.includes('ffn_up')).length),
    'llama.embedding_length': integer(rows('output_norm.weight')),
    'llama.feed_forward_length': integer(rows('blk.0.ffn_up.weight')),
    'llama.attention.head_count': integer(rows('blk.0.attn_q.weight') / HEAD_WIDTH),
    'llama.attention.head_count_kv': integer(rows('blk.0.attn_k.weight') / HEAD_WIDTH),
    'llama.attention.layer_norm_rms_epsilon': float(1e-5),
    'llama.rope.freq_base': float(100_000),
    'tokenizer.ggml.model': string('gpt2'),
    'tokenizer.ggml.pre': string('smollm'),
    'tokenizer.ggml.tokens': array(8, tokens.map(text)),
    'tokenizer.ggml.token_type': array(
      5,
      tokens.map((token) => u32(special.has(token) ? 3 : 1)),
    ),
    'tokenizer.ggml.merges': array(
      8,
      model.merges.map((merge) => text([merge].flat().join(' '))),
    ),
    'tokenizer.ggml.bos_token_id': integer(model.vocab['<|im_start|>']),
    'tokenizer.ggml.eos_token_id': integer(model.vocab['<|im_end|>']),
    'tokenizer.chat_template': string(json('tokenizer_config.json').chat_template),
  });

  let offset = 0;
  const head = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(tensors.length),
    u64(metadata.length),
    ...metadata.flatMap(([key, value]) => [text(key), ...value]),
    ...tensors.flatMap(({ name, shape, data }) => {
      const place = u64(offset);
      offset += data.length;
      return [
        text(name),
        u32(shape.length),
        ...shape.toReversed().map(u64),
        u32(shape.length === 1 ? F32 : BF16),
        place,
      ];
    }),
  ]);
  writeFileSync(target, Buffer.concat([padded(head), ...tensors.map(({ data }) => data)]));
}
