/** Speaks to WebLLM's engine. It is apart from the worker, so that it can be checked without a GPU. */
import type { ChatCompletionRequestStreaming, MLCEngineInterface } from '@mlc-ai/web-llm';
import { contextExceeded, withoutThoughts } from '../../features/counsel/reply';
import { MemoraError, messageOf } from '../../shared/errors';
import type { Prompt } from '../../model/ports';
import type { Choice } from './choices';
import { downloadFailed } from './worker-api';

export function requestOf(
  { id }: Choice,
  { messages, maxTokens, schema }: Prompt,
): ChatCompletionRequestStreaming {
  return {
    messages,
    stream: true,
    max_tokens: maxTokens,
    // Greedy decoding sends these models into loops in longer prose.
    temperature: schema ? 0 : 0.3,
    // `tools` works only on five large models.
    ...(schema && { response_format: { type: 'json_object', schema: JSON.stringify(schema) } }),
    // WebLLM would put Qwen's empty block of thoughts into the prompt of any model.
    ...(id.startsWith('Qwen3') && { extra_body: { enable_thinking: false } }),
  };
}

export async function complete(
  engine: Pick<MLCEngineInterface, 'chat'>,
  choice: Choice,
  prompt: Prompt,
  onText: (text: string) => void,
): Promise<string> {
  let text = '';
  // An interrupted stream is read to its end too, which is what frees the engine's lock.
  for await (const { choices } of await engine.chat.completions.create(requestOf(choice, prompt))) {
    text += choices[0]?.delta.content ?? '';
    onText(withoutThoughts(text));
  }
  return withoutThoughts(text);
}

export function explain(error: unknown, { context }: Choice): unknown {
  const said = `${(error as Error | undefined)?.name} ${messageOf(error)}`;
  if (/ContextWindowSizeExceeded/.test(said)) return contextExceeded(context);
  // A lost device unloads the model, so what follows finds it gone or disposed.
  if (
    /DeviceLost|ModelNotLoaded|device (?:was |is )?lost|been disposed|external Instance/i.test(said)
  )
    return new MemoraError(
      'device_lost',
      'The GPU was lost, most likely because its memory ran out. Try again, or choose a smaller model.',
    );
  if (/WebGPUNot|ShaderF16|FeatureSupport|compatible GPU/.test(said))
    return new MemoraError(
      'no_webgpu',
      'This browser’s WebGPU cannot run the model. Choose one that needs no GPU.',
    );
  return /fetch|network|Cache|Quota/i.test(said) ? downloadFailed(messageOf(error)) : error;
}
