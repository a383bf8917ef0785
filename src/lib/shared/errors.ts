/** What a failed call returns: a stable code, and a message that says what to do next. */
export interface Failure {
  error: string;
  message: string;
  [detail: string]: unknown;
}

export class MemoraError extends Error {
  /** What the app shows, where `message` advises an agent on tools and arguments. */
  plain?: string;

  constructor(
    readonly code: string,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  plainly(words: string): this {
    this.plain = words;
    return this;
  }

  static from({ error, message, ...details }: Failure): MemoraError {
    return new MemoraError(error, message, details);
  }
}

/** A file, or a record in one, that cannot be imported. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly position?: string,
  ) {
    super(message);
  }
}

/** A person is shown `problem` alone. Where that is no sentence, or names a tool, add `plainly`. */
export function invalid(argument: string, problem: string, code = 'invalid_input'): MemoraError {
  const sentence = problem.charAt(0).toUpperCase() + problem.slice(1);
  return new MemoraError(code, `${argument}: ${problem}`, { argument }).plainly(sentence);
}

/** Names a tool that the `core` profile does not list, with the way to reach it anyway. */
export function howToCall(tool: string, args: string): string {
  return `memory_${tool} (in a shell: \`memora call ${tool} '${args}'\`)`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For an error that is caught inside the engine, and shown in the app. */
export function plainMessageOf(error: unknown): string {
  return (error instanceof MemoraError && error.plain) || messageOf(error);
}

export function toFailure(error: unknown, wording = messageOf): Failure {
  if (error instanceof MemoraError) {
    return { error: error.code, message: wording(error), ...error.details };
  }
  return {
    error: 'internal_error',
    message: `${messageOf(error)}. Try again; if it persists, run \`memora doctor\`.`,
  };
}
