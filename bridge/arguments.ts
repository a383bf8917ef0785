/** Reads a command's arguments, and refuses what it would have to pass over. */
import { parseArgs } from 'node:util';
import { messageOf } from '../src/lib/shared/errors';
import type { Flags } from './terminal';

export interface Syntax {
  usage: string;
  flags?: string[];
  /** Flags that take a value. */
  options?: string[];
  /** The fewest and the most positional arguments. */
  takes?: [number, number];
}

/** What follows `--` is text, whatever it looks like. */
export function asksForHelp(args: string[]): boolean {
  const found = args.find((arg) => ['--help', '-h', '--'].includes(arg));
  return found !== undefined && found !== '--';
}

export function readArguments(
  name: string,
  { usage, flags = [], options = [], takes: [fewest, most] = [0, 0] }: Syntax,
  args: string[],
): { positionals: string[]; values: Flags } {
  const misuse = (problem: string): Error =>
    new Error(`${problem}\nUsage: memora ${name} ${usage}`);
  let parsed;
  try {
    parsed = parseArgs({
      args,
      allowPositionals: true,
      tokens: true,
      options: Object.fromEntries(
        [...flags, ...options].map((flag) => [
          flag,
          { type: flags.includes(flag) ? 'boolean' : 'string' } as const,
        ]),
      ),
    });
  } catch (error) {
    throw misuse(messageOf(error).split('. ')[0]!);
  }
  const { positionals, values, tokens } = parsed;
  const repeated = options.find((option) =>
    tokens.some(
      (token) => token.kind === 'option' && token.name === option && token.value !== values[option],
    ),
  );
  if (repeated) throw misuse(`--${repeated} is given twice.`);
  if (positionals.length < fewest) throw misuse('An argument is missing.');
  if (positionals.length > most) throw misuse(`Unexpected argument "${positionals[most]}".`);
  return { positionals, values };
}
