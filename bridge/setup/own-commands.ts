/**
 * Tells the commands that set-up may rewrite from those that a user has built around Memora, such
 * as `ssh box memora mcp`. `plugin/launch.mjs` stands aside for both kinds.
 */

const MEMORA = /(?:^|[/\\])memora(?:-pwa(?:@\S+)?|\.js|\.cmd)?$/;
const RUNNER = /(?:^|[/\\])(?:node[\w.-]*|npx(?:\.cmd)?|cmd(?:\.exe)?)$|^(?:-y|--yes|\/c)$/;

/** A shell's word that runs nothing by itself. */
const WORD = /(?:[^\s'"\\;&|<>()`]|\\.|'[^']*'|"(?:[^"`$]|\$(?!\())*")+/g;
const ASSIGNMENT = /^\w+=/;

/** Whether these words run `memora COMMAND`, and nothing else. */
export function runsOnly(command: string, words: string[]): boolean {
  return (
    words.at(-1) === command &&
    MEMORA.test(words.at(-2) ?? '') &&
    words.slice(0, -2).every((word) => RUNNER.test(word))
  );
}

/** The variables of a line that runs only `memora hook`, as typed. Undefined for any other line. */
export function hookVariables(line: string): string[] | undefined {
  if (/[^ \t]/.test(line.replace(WORD, ''))) return undefined;
  const words: string[] = line.match(WORD) ?? [];
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  const unquoted = words.slice(start).map((word) => word.replace(/['"]/g, ''));
  return runsOnly('hook', unquoted) ? words.slice(0, start) : undefined;
}

export function mentionsHook(line: string): boolean {
  return /(?<![\w-])memora(?:\.js)?['"]? hook(?![\w-])/.test(line);
}
