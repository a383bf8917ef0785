/** WebLLM's worker. The hub knows it by its name, and lets it alone reach the model hosts. */
import { MLCEngine } from '@mlc-ai/web-llm';
import { expose } from 'comlink';
import type { Choice } from './choices';
import { complete, explain } from './webllm';
import { replyOf, type LanguageWorker } from './worker-api';

const engine = new MLCEngine();
let chosen: Choice;

const explained = (error: unknown): unknown => explain(error, chosen);

expose({
  load(choice, _, onProgress) {
    chosen = choice;
    engine.setInitProgressCallback(({ progress }) => onProgress(progress));
    return replyOf(async () => {
      await engine.reload(choice.id);
      // A device that is lost during the download aborts it, and `reload` then returns as if all were well.
      await engine.getMessage();
    }, explained);
  },
  complete: (prompt, onText) => replyOf(() => complete(engine, chosen, prompt, onText), explained),
  interrupt: () => void engine.interruptGenerate(),
} satisfies LanguageWorker);
