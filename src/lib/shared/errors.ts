/** What a failed call returns: a stable code, and a message that says what to do next. */
export interface Failure {
  error: string;
  message: string;
  [detail: string]: unknown;
}

export class MemoraError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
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

export function invalid(argument: string, problem: string, code = 'invalid_input'): MemoraError {
  return new MemoraError(code, `${argument}: ${problem}`, { argument });
}

/** Names a tool that the `core` profile does not list, with the way to reach it anyway. */
export function howToCall(tool: string, args: string): string {
  return `memory_${tool} (in a shell: \`memora call ${tool} '${args}'\`)`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toFailure(error: unknown): Failure {
  if (error instanceof MemoraError) {
    return { error: error.code, message: error.message, ...error.details };
  }
  return {
    error: 'internal_error',
    message: `${messageOf(error)}. Try again; if it persists, run \`memora doctor\`.`,
  };
}
