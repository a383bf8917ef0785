import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { claude } from './claude';
import { codex } from './codex';
import { cursor } from './cursor';
import type { Client } from './plan';

export const CLIENTS: Record<string, Client> = { claude, codex, cursor };

/** For `memora doctor`: whether the programs that set-up named to the clients are still there. */
export function checkSetUp(): string {
  const [found, faults]: [string[], string[]] = [[], []];
  for (const [name, client] of Object.entries(CLIENTS)) {
    let words: string[];
    try {
      words = client.programs().flat();
    } catch {
      found.push(`the settings of ${client.title} cannot be read, and were not checked`);
      continue;
    }
    const gone = words.find((word) => isAbsolute(word) && !existsSync(word));
    if (gone)
      faults.push(`${client.title} starts ${gone}, which is gone. Run \`memora setup ${name}\`.`);
    else if (words.length > 0) found.push(`the programs that ${client.title} starts are there`);
  }
  if (faults.length > 0) throw new Error(faults.join(' '));
  return found.join('; ') || 'no client has a server or hook from `memora setup`';
}
