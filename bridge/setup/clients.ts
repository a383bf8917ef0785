import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { commandLine } from '../../src/lib/shared/format';
import { claude } from './claude';
import { codex } from './codex';
import { cursor } from './cursor';
import type { Client } from './plan';

export const CLIENTS: Record<string, Client> = { claude, codex, cursor };

const START_MS = 20_000;

/** For `memora doctor`: whether what set-up told the clients to start still does. */
export function checkSetUp(): string {
  const [found, faults]: [string[], string[]] = [[], []];
  for (const [name, client] of Object.entries(CLIENTS)) {
    let programs: string[][];
    try {
      // Set-up writes only absolute paths.
      programs = client.programs().filter((words) => words.every(isAbsolute));
    } catch {
      found.push(`the settings of ${client.title} cannot be read, and were not checked`);
      continue;
    }
    const distinct = new Map(programs.map((words) => [words.join('\0'), words]));
    const fault = [...distinct.values()].map(faultOf).find(Boolean);
    if (fault) faults.push(`${client.title} starts ${fault}. Run \`memora setup ${name}\`.`);
    else if (programs.length > 0) found.push(`${client.title} can start Memora`);
  }
  if (faults.length > 0) throw new Error(faults.join(' '));
  return found.join('; ') || 'no client has a server or hook from `memora setup`';
}

/** An old Node may still be there after an upgrade has taken its libraries. */
function faultOf(words: string[]): string | undefined {
  const gone = words.find((word) => !existsSync(word));
  if (gone) return `${gone}, which is gone`;
  const [program, ...args] = words;
  const ran = spawnSync(program!, [...args, '--version'], { stdio: 'ignore', timeout: START_MS });
  return ran.status === 0 ? undefined : `\`${commandLine(words)}\`, which fails`;
}
