/** What the worker of either back end offers. Failures are values, since a throw would lose its code. */
import { MemoraError, messageOf, type Failure } from '../../shared/errors';
import type { Prompt } from '../../model/ports';
import type { Choice } from './choices';

export type Reply = { text: string } | { failure: Failure };

export interface LanguageWorker {
  /** `onProgress` gets the share that is there. Without a hub, there is no `bearer`. */
  load(
    choice: Choice,
    bearer: string | undefined,
    onProgress: (share: number) => void,
  ): Promise<Reply>;
  complete(prompt: Prompt, onText: (text: string) => void): Promise<Reply>;
  /** Makes a running `complete` return. */
  interrupt(): void;
}

export async function replyOf(
  job: () => Promise<string | void>,
  explain: (error: unknown) => unknown = (error) => error,
): Promise<Reply> {
  try {
    return { text: (await job()) ?? '' };
  } catch (thrown) {
    const error = explain(thrown);
    if (error instanceof MemoraError)
      return { failure: { error: error.code, message: error.message } };
    return {
      failure: {
        error: 'model_failed',
        message: `The model failed: ${messageOf(error).replace(/\.$/, '')}. If memory ran out, choose a smaller one.`,
      },
    };
  }
}

export function downloadFailed(problem: string): MemoraError {
  return new MemoraError(
    'download_failed',
    `The download failed (${problem}). Check the connection and the free space, and try again.`,
  );
}
