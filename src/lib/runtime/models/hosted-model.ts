import { wrap, type Remote } from 'comlink';
import { cosine } from '../../store/indexes/vector-index';
import type { ModelSpec } from '../../shared/catalog';
import type { FileAccess } from './files';
import type { ModelApi } from './model.worker';
import type { Device } from './runner';

export interface Form {
  spec: ModelSpec;
  device: Device;
}

interface Running {
  api: Remote<ModelApi>;
  worker: Worker;
  hasFallback: boolean;
  /** Rejects when the worker dies, which a pending call would otherwise never learn. */
  died: Promise<never>;
}

const newWorker = (): Worker =>
  new Worker(new URL('./model.worker.ts', import.meta.url), { type: 'module' });

let waiting: Worker | undefined;

/** Starts the next model's worker now. A worker cannot start another while it is busy, as in a refill. */
export function startWorkerEarly(): void {
  waiting = newWorker();
  waiting.addEventListener('error', () => (waiting = undefined));
}

/** A model in a worker: loaded when needed, dropped when idle, and moved to WASM if WebGPU fails. */
export class HostedModel {
  /** Set while it is loaded. */
  device: Device | undefined;

  #running: Promise<Running> | undefined;
  #gpuFailed = false;
  #busy = 0;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** `forms` lists the ways to run it, best first. If the last one fails, so does the call. */
  constructor(
    private readonly forms: () => Promise<Form[]>,
    private readonly access: () => FileAccess,
    private readonly onChange: () => void,
    public idleMs: number,
  ) {}

  async use<T>(job: (api: Remote<ModelApi>) => Promise<T>): Promise<T> {
    this.#busy += 1;
    clearTimeout(this.#idleTimer);
    const starting = (this.#running ??= this.#start());
    let hasFallback = false;
    try {
      const running = await starting;
      hasFallback = running.hasFallback;
      return await within(job(running.api), running.died);
    } catch (error) {
      if (this.#running === starting) this.#unload();
      if (!hasFallback) throw error;
      this.#gpuFailed = true;
      return await this.use(job);
    } finally {
      this.#busy -= 1;
      this.restartIdleTimer();
    }
  }

  restartIdleTimer(): void {
    clearTimeout(this.#idleTimer);
    if (this.#busy === 0 && Number.isFinite(this.idleMs))
      this.#idleTimer = setTimeout(() => this.#unload(), this.idleMs);
  }

  #unload(): void {
    void this.#running?.then(
      ({ worker }) => {
        worker.dispatchEvent(new Event('error'));
        worker.terminate();
      },
      () => undefined,
    );
    this.#running = this.device = undefined;
    this.onChange();
  }

  async #start(mayRestart = true): Promise<Running> {
    const forms = (await this.forms()).filter(
      ({ device }) => device === 'wasm' || !this.#gpuFailed,
    );
    const { spec, device } = forms[0]!;
    const hasFallback = forms.length > 1;
    const worker = waiting ?? newWorker();
    waiting = undefined;
    const api = wrap<ModelApi>(worker);
    const died = new Promise<never>((_, reject) =>
      worker.addEventListener('error', ({ message }) =>
        reject(new Error(message || 'its worker stopped')),
      ),
    );
    died.catch(() => undefined);
    try {
      if (!(await within(api.load(spec, device, this.access(), mayRestart), died))) {
        worker.terminate();
        return this.#start(false);
      }
      if (device === 'webgpu' && !(await within(givesSense(api, spec), died))) {
        throw new Error('WebGPU gave wrong results');
      }
    } catch (error) {
      worker.terminate();
      if (!hasFallback) throw error;
      console.warn(`${spec.id} falls back from WebGPU to WASM:`, error);
      this.#gpuFailed = true;
      return this.#start();
    }
    this.device = device;
    this.onChange();
    return { api, worker, hasFallback, died };
  }
}

/** Far longer than any load or run. A stalled GPU raises no error, and would hold every absorb up. */
const STALL_MS = 180_000;

function within<T>(work: Promise<T>, died: Promise<never>): Promise<T> {
  let timer: ReturnType<typeof setTimeout>;
  const stalled = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error('it stalled')), STALL_MS);
  });
  return Promise.race([work, died, stalled]).finally(() => clearTimeout(timer));
}

/** Some drivers return wrong numbers without any error, so a GPU must first pass an easy question. */
async function givesSense(api: Remote<ModelApi>, { role }: ModelSpec): Promise<boolean> {
  const [fact, same, other] = [
    'The API listens on port 8080.',
    'Port 8080 is where the API listens.',
    'Mira likes green tea.',
  ];
  if (role === 'embedder') {
    const [a, b, c] = (await api.embed([fact, same, other])) as [
      Float32Array,
      Float32Array,
      Float32Array,
    ];
    return cosine(a, b) > 0.8 && cosine(a, c) < 0.3;
  }
  if (role === 'reranker') {
    const [near, far] = await api.score('which port does the API use', [fact, other]);
    return near! > far! + 5;
  }
  const [repeat, unrelated] = await api.classify(
    [same, other].map((text) => ({ stored: [fact], fact: [text] })),
    64,
  );
  return repeat!.odds.duplicate > 0.5 && unrelated!.odds.new > 0.5;
}

/** A software adapter is far slower than WASM. */
export async function gpuKind(): Promise<'hardware' | 'software' | undefined> {
  interface Adapter {
    info?: { isFallbackAdapter?: boolean; architecture?: string; description?: string };
  }
  const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<Adapter | null> } };
  const info = (await gpu?.requestAdapter().catch(() => null))?.info;
  if (!info) return undefined;
  const emulated = /swiftshader|llvmpipe/i.test(`${info.architecture} ${info.description}`);
  return info.isFallbackAdapter || emulated ? 'software' : 'hardware';
}

export async function hasHardwareGpu(): Promise<boolean> {
  return (await gpuKind()) === 'hardware';
}
