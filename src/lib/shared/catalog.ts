/** The models, each pinned to a revision on Hugging Face, with the size and hash of every file. */
export type ModelRole = 'embedder' | 'judge' | 'reranker' | 'language';

export interface ModelFile {
  path: string;
  bytes: number;
  sha256: string;
}

export interface ModelSpec {
  id: string;
  role: ModelRole;
  repo: string;
  revision: string;
  files: ModelFile[];
  /**
   * A graph that the app ships, whose weights point into the downloaded file. Without one, that
   * file is a whole ONNX model.
   */
  graph?: string;
  /** Set if the graph's weights are instead made from that file, once in each browser profile. */
  recipe?: { graph: string; tokenTable: string; gpuGraph: string };
  /** The same model in the form to use on WebGPU, where quantised operators have gone wrong. */
  onGpu?: string;
  /** Set on such a form. Its vectors count as that model's. */
  formOf?: string;
}

export const DEFAULT_EMBEDDER = 'minilm';
export const MULTILINGUAL_EMBEDDER = 'granite';
export const JUDGE = 'judge';
export const RERANKER = 'reranker';
export const JUDGE_CARD_PATH = '/judge/judge.json';

const file = (path: string, bytes: number, sha256: string): ModelFile => ({ path, bytes, sha256 });

const MINILM = {
  role: 'embedder',
  repo: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
} as const;

const MINILM_TOKENIZER = [
  file(
    'tokenizer.json',
    711661,
    'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  ),
  file(
    'tokenizer_config.json',
    366,
    '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
  ),
];

export const CATALOG: ModelSpec[] = [
  {
    ...MINILM,
    id: DEFAULT_EMBEDDER,
    onGpu: 'minilm-fp32',
    graph: '/graphs/minilm.onnx',
    files: [
      ...MINILM_TOKENIZER,
      file(
        'onnx/model_quantized.onnx',
        22972370,
        'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
      ),
    ],
  },
  {
    ...MINILM,
    id: 'minilm-fp32',
    formOf: DEFAULT_EMBEDDER,
    files: [
      ...MINILM_TOKENIZER,
      file(
        'onnx/model.onnx',
        90387606,
        '759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e',
      ),
    ],
  },
  {
    id: JUDGE,
    role: 'judge',
    repo: 'cross-encoder/nli-deberta-v3-xsmall',
    revision: 'a150876415327c80daeff35ca6f68f5ed8cf5c24',
    graph: '/judge/judge.onnx',
    recipe: {
      graph: '/judge/recipe.onnx',
      tokenTable: 'deberta.embeddings.word_embeddings.weight',
      gpuGraph: '/judge/judge-webgpu.onnx',
    },
    files: [
      file(
        'tokenizer.json',
        8656624,
        '5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964',
      ),
      file(
        'tokenizer_config.json',
        1346,
        'f3eecd07c370ef0bf7dd3780d3cd68cf9c8b00c267e21a208ddcd8f82bfec1a6',
      ),
      file(
        'model.safetensors',
        283353172,
        '4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9',
      ),
    ],
  },
  {
    id: MULTILINGUAL_EMBEDDER,
    role: 'embedder',
    repo: 'ibm-granite/granite-embedding-97m-multilingual-r2',
    revision: 'd0638e6c9b1f30388df3fd3187951b547c422883',
    graph: '/graphs/granite.onnx',
    recipe: {
      graph: '/graphs/granite-recipe.onnx',
      tokenTable: 'embeddings.tok_embeddings.weight',
      gpuGraph: '/graphs/granite-webgpu.onnx',
    },
    files: [
      file(
        'tokenizer.json',
        25301672,
        '4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f',
      ),
      file(
        'tokenizer_config.json',
        12860,
        '6ed69389e30a8ecabfce2f9ebcdf0c908b34056f24d994340f2f216521c057d5',
      ),
      file(
        'model.safetensors',
        194889568,
        'f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be',
      ),
    ],
  },
  {
    id: RERANKER,
    role: 'reranker',
    repo: 'cross-encoder/ms-marco-MiniLM-L6-v2',
    revision: '233902d25c440f23af6f7d6e94d2946bac0bee0a',
    graph: '/graphs/reranker.onnx',
    files: [
      file(
        'tokenizer.json',
        711396,
        'd241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66',
      ),
      file(
        'tokenizer_config.json',
        1330,
        'a5c2e5a7b1a29a0702cd28c08a399b5ecc110c263009d17f7e3b415f25905fd8',
      ),
      file(
        'model.safetensors',
        90870598,
        '821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae',
      ),
    ],
  },
];

const SMOLLM_TOKENIZER = [
  file(
    'tokenizer.json',
    2104556,
    '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
  ),
  file(
    'tokenizer_config.json',
    3764,
    '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
  ),
];

/** The chat models that run on WASM. Only a person's consent fetches one, and no engine loads one. */
export const LANGUAGE_CATALOG: ModelSpec[] = [
  {
    id: 'smollm2-360m',
    role: 'language',
    repo: 'HuggingFaceTB/SmolLM2-360M-Instruct',
    revision: 'a10cc1512eabd3dde888204e902eca88bddb4951',
    graph: '/graphs/smollm2-360m.onnx',
    files: [
      ...SMOLLM_TOKENIZER,
      file(
        'model.safetensors',
        723674912,
        'e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e',
      ),
    ],
  },
  {
    id: 'smollm2-135m',
    role: 'language',
    repo: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    revision: '12fd25f77366fa6b3b4b768ec3050bf629380bac',
    graph: '/graphs/smollm2-135m.onnx',
    files: [
      ...SMOLLM_TOKENIZER,
      file(
        'model.safetensors',
        269060552,
        '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
      ),
    ],
  },
];

/** The values of the setting `embedder`, and the model that each stands for. */
const CHOICES: Record<string, string> = {
  minilm: DEFAULT_EMBEDDER,
  multilingual: MULTILINGUAL_EMBEDDER,
};
export const EMBEDDERS = Object.keys(CHOICES);

/** Stores and journals may hold vectors of these models, against which no query can be embedded. */
export const FORMER_EMBEDDERS = ['multilingual'];

export function embedderOf(settings: { embedder: string }): string {
  return CHOICES[settings.embedder] ?? DEFAULT_EMBEDDER;
}

export function specOf(id: string): ModelSpec | undefined {
  return [...CATALOG, ...LANGUAGE_CATALOG].find((spec) => spec.id === id);
}

export function sizeOf(spec: ModelSpec): number {
  return spec.files.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** A file's path below a model host, and below the hub's model route and cache folder. */
export function pathOf({ repo, revision }: ModelSpec, { path }: ModelFile): string {
  return `${repo}/resolve/${revision}/${path}`;
}
