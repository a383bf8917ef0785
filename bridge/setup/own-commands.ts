/**
 * Tells the commands that set-up may rewrite from those that a user has built around Memora, such
 * as `ssh box memora mcp`. `plugin/launch.mjs` stands aside for both kinds.
 */

import { commandLine } from '../../src/lib/shared/format';

export interface OwnHook {
  /** The words before `hook`. */
  program: string[];
  /** As typed, whether they stand before the command or among its arguments. */
  variables: string[];
}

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

/** Undefined unless the line runs only `memora hook`. */
export function readHook(line: string): OwnHook | undefined {
  if (/[^ \t]/.test(line.replace(WORD, ''))) return undefined;
  const typed: string[] = line.match(WORD) ?? [];
  const words = typed.filter((word) => !ASSIGNMENT.test(word)).map(unquoted);
  if (words.at(-2) === '--client') words.length -= 2;
  if (!runsOnly('hook', words)) return undefined;
  return { program: words.slice(0, -1), variables: typed.filter((word) => ASSIGNMENT.test(word)) };
}

export const assignment = (name: string, value: string): string =>
  `${name}=${commandLine([value])}`;

export function unquoted(word: string): string {
  return word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3');
}

export function mentionsHook(line: string): boolean {
  return /(?<![\w-])memora(?:\.js)?['"]? hook(?![\w-])/.test(line);
}
