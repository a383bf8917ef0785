import { readFileSync } from 'node:fs';
import type { ViewedRecord } from '../../src/lib/features/results/records';
import type { Agent } from '../home';
import { messageOf } from '../../src/lib/shared/errors';

/** A data file's records: one for each line of JSONL, or the one value of a JSON file. */
export function readRecords<T>(path: string): T[] {
  const text = new TextDecoder().decode(readFileSync(path));
  const sources = path.endsWith('.jsonl') ? text.split('\n') : [text];
  return sources.flatMap((source, index) => {
    try {
      return source.trim() ? [JSON.parse(source) as T] : [];
    } catch (error) {
      throw new Error(`${path}, record ${index + 1}: ${messageOf(error)}`, { cause: error });
    }
  });
}

export function percent(part: number, whole: number): number {
  return Number(((100 * part) / whole).toFixed(1));
}

/** Every current memory of a project, whole. */
export async function listCurrent(
  agent: Pick<Agent, 'call'>,
  project: string,
): Promise<ViewedRecord[]> {
  const all: ViewedRecord[] = [];
  for (let offset: number | undefined = 0; offset !== undefined;) {
    const page: { memories: ViewedRecord[]; next_offset?: number } = await agent.call(
      'memory_list',
      {
        project,
        limit: -1,
        content_mode: 'full',
        offset,
      },
    );
    all.push(...page.memories);
    offset = page.next_offset;
  }
  return all;
}
