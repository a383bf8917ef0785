import { messageOf } from '../../shared/errors';
import type { Embedder, Judge, JudgeCard, Models, ModelStatus, Reranker } from '../../model/ports';
import { findAdviser } from '../llm/lending';
import type { Download } from '../../protocol/messages';
import { CATALOG, JUDGE, JUDGE_CARD_PATH, RERANKER, sizeOf, specOf } from '../../shared/catalog';
import { race } from './device-race';
import { DirectDownloads } from './direct-downloads';
import { isCached, uncache, uncacheUnknown, type FileAccess } from './files';
import { gpuKind, hasHardwareGpu, HostedModel, type Form } from './hosted-model';
import { keepRace, lastRace, type Race } from './races';

export interface ModelEvents {
  /** Asks the hub for a model, or with `verify` to check the files of one that would not load. */
  want(model: string, verify?: boolean): void;
  changed(): void;
}

export type ModelAction = 'fetch' | 'remove' | 'race';

const IDLE_MS = 5 * 60_000;
const SPARE_IDLE_MS = 5_000;
const RETRY_MS = 20_000;

/** The models of one engine: which are there, and the workers that run them. */
export class BrowserModels implements Models {
  #downloads: Record<string, Download> = {};
  #bearer: string | undefined;
  #card: JudgeCard | undefined;
  #resident = true;
  #direct: DirectDownloads | undefined;
  readonly #cached = new Set<string>();
  readonly #problems = new Map<string, string>();
  readonly #hosted = new Map<string, HostedModel>();
  readonly #spares: Record<string, HostedModel> = {};
  readonly #scanned: Promise<unknown>;

  constructor(
    public chosenEmbedder: string,
    private readonly inTab: boolean,
    private readonly events: ModelEvents,
  ) {
    this.#scanned = this.#scanCache();
    if (inTab) uncacheUnknown().catch(() => undefined);
  }

  connect(bearer: string): void {
    this.#bearer = bearer;
    // What failed may have failed only because the hub went away.
    this.#problems.clear();
  }

  disconnect(): void {
    this.#bearer = undefined;
    this.#downloads = {};
    void this.#scanCache();
  }

  /** For a device without a bridge. */
  fetchDirectly(): void {
    this.#direct = new DirectDownloads({
      changed: () => this.events.changed(),
      arrived: (id) => void this.#cached.add(id),
    });
    this.#downloads = this.#direct.states;
  }

  /** The user asks for a model. Loading one from the hub leaves a copy in this browser. */
  async fetch(id: string): Promise<void> {
    if (this.#direct) this.#direct.want(id, true);
    else await this.#loaded(id);
  }

  /** Removes this browser's copy, once what is running has finished. The hub's stays. */
  async remove(id: string): Promise<void> {
    this.#drop(id);
    for (const spec of CATALOG.filter((form) => (form.formOf ?? form.id) === id)) {
      this.#cached.delete(spec.id);
      await uncache(spec);
    }
  }

  /** Times a model on both devices. From then on it runs on the winner. */
  async race(id: string): Promise<void> {
    const spec = specOf(id)!;
    const onGpu = specOf(spec.onGpu ?? id)!;
    const forfeit = (problem: string): Race => ({ times: {}, winner: 'wasm', problem });
    if (!(await gpuKind())) return keepRace(id, forfeit('this browser offers no WebGPU'));
    if (!this.#isThere(onGpu.id)) {
      if (this.#direct) this.#direct.want(onGpu.id, true);
      else this.events.want(onGpu.id);
      return keepRace(id, forfeit('the form for WebGPU is downloading. Try again in a minute'));
    }
    const forms: [Form, Form] = [
      { spec, device: 'wasm' },
      { spec: onGpu, device: 'webgpu' },
    ];
    await keepRace(id, await race(...forms, () => this.#access()));
    this.#drop(id);
  }

  setDownloads(downloads: Record<string, Download>): void {
    this.#downloads = downloads;
  }

  /** The chosen embedder stays loaded in an engine that may be asked at any moment. */
  setResident(resident: boolean): void {
    this.#resident = resident;
    for (const [id, model] of this.#hosted) {
      model.idleMs = this.#idleMs(id);
      model.restartIdleTimer();
    }
  }

  async embedder(id: string): Promise<Embedder | null> {
    const model = await this.#loaded(id);
    if (!model) return null;
    const embed: Embedder['embed'] = (texts) => model.use((api) => api.embed(texts));
    const spec = specOf(id)!;
    if (model.device !== 'wasm' || navigator.hardwareConcurrency < 2) return { id, embed };
    const spare = (this.#spares[id] ??= new HostedModel(
      () => Promise.resolve([{ spec, device: 'wasm' }]),
      () => this.#access(),
      () => undefined,
      SPARE_IDLE_MS,
    ));
    return {
      id,
      embed,
      spare: (texts) => spare.use((api) => api.embed(texts)).catch(() => embed(texts)),
    };
  }

  async judge(): Promise<Judge | null> {
    const model = await this.#loaded(JUDGE);
    if (!model) return null;
    const card = (this.#card ??= (await (await fetch(JUDGE_CARD_PATH)).json()) as JudgeCard);
    return { card, classify: (pairs) => model.use((api) => api.classify(pairs, card.window)) };
  }

  async reranker(): Promise<Reranker | null> {
    const model = await this.#loaded(RERANKER);
    return model && { score: (query, passages) => model.use((api) => api.score(query, passages)) };
  }

  adviser = (): ReturnType<typeof findAdviser> => findAdviser(this.#bearer);

  status(): ModelStatus[] {
    return CATALOG.filter(({ formOf }) => !formOf).flatMap((spec) => {
      const { id, role } = spec;
      const download = this.#downloads[id];
      const problem = this.#problems.get(id);
      const state = problem
        ? 'failed'
        : this.#isThere(id)
          ? 'ready'
          : (download?.state ?? 'absent');
      if (state === 'absent' && id !== JUDGE && id !== this.chosenEmbedder) return [];
      const device = this.#hosted.get(id)?.device;
      const bytes = sizeOf(spec);
      const received = state === 'ready' ? bytes : (download?.received ?? 0);
      return [
        {
          id,
          role,
          state,
          loaded: device !== undefined,
          bytes,
          received,
          device,
          problem: problem ?? download?.problem,
        },
      ];
    });
  }

  #drop(id: string): void {
    const model = this.#hosted.get(id);
    this.#hosted.delete(id);
    if (model) model.idleMs = 0;
    model?.restartIdleTimer();
  }

  #access(): FileAccess {
    return { bearer: this.#bearer, keep: this.inTab };
  }

  #isThere(id: string): boolean {
    return (
      this.#downloads[id]?.state === 'ready' ||
      this.#cached.has(id) ||
      this.#hosted.get(id)?.device !== undefined
    );
  }

  #want(id: string): void {
    if (!this.#direct) this.events.want(id);
    // The device may be a phone on a metered line, so every other model waits to be asked for.
    else if (id === this.chosenEmbedder) this.#direct.want(id, false);
  }

  async #loaded(id: string): Promise<HostedModel | null> {
    await this.#scanned;
    if (!this.#isThere(id)) this.#want(id);
    if (!this.#isThere(id) || this.#problems.has(id)) return null;

    let model = this.#hosted.get(id);
    if (!model) {
      model = new HostedModel(
        () => this.#forms(id),
        () => this.#access(),
        () => this.events.changed(),
        this.#idleMs(id),
      );
      this.#hosted.set(id, model);
    }
    try {
      await model.use(() => Promise.resolve());
      return model;
    } catch (error) {
      await this.#giveUpForNow(id, error);
      return null;
    }
  }

  async #giveUpForNow(id: string, error: unknown): Promise<void> {
    this.#problems.set(id, `it would not load: ${messageOf(error)}`);
    setTimeout(() => {
      this.#problems.delete(id);
      this.events.changed();
    }, RETRY_MS);
    if (this.#bearer) {
      this.events.want(id, true);
      if (this.#cached.delete(id)) await uncache(specOf(id)!);
    }
    this.events.changed();
  }

  async #forms(id: string): Promise<Form[]> {
    const spec = specOf(id)!;
    const wasm: Form = { spec, device: 'wasm' };
    if (!this.inTab || !(await hasHardwareGpu())) return [wasm];
    if ((await lastRace(id))?.winner === 'wasm') return [wasm];
    if (spec.onGpu && !this.#isThere(spec.onGpu)) {
      this.#want(spec.onGpu);
      return [wasm];
    }
    return [{ spec: specOf(spec.onGpu ?? id)!, device: 'webgpu' }, wasm];
  }

  #idleMs(id: string): number {
    return this.#resident && id === this.chosenEmbedder ? Infinity : IDLE_MS;
  }

  async #scanCache(): Promise<void> {
    if (!this.inTab) return;
    for (const spec of CATALOG)
      if (await isCached(spec).catch(() => false)) this.#cached.add(spec.id);
  }
}
