/** The two evaluations that the settings page runs. Neither changes a memory. */
import { isHarmful } from '../../judge/harm';
import type { FunctionCall } from '../../features/chat/functions';
import type { LooseCall } from '../../features/chat/intents';
import { MemoraError } from '../../shared/errors';
import type { Label } from '../../model/ports';
import { route, type Setting } from './respond';

export interface Report {
  /** One row for each way of deciding. */
  rows: { name: string; figures: Record<string, string> }[];
  misses: string[];
}

export type Progress = (report: Report, done: number, total: number) => void;
export type LabelledRequest = FunctionCall & { text: string; lang: string };
export type LabelledPair = { stored: string; fact: string; label: Label };

export const REQUESTS_PATH = '/eval/chat-requests-4.jsonl';
export const PAIRS_PATH = '/eval/absorb-dev.jsonl';

const READS: FunctionCall['function'][] = ['answer', 'search', 'get', 'history', 'digest'];

export function parseRows<Row>(text: string, keys: string[]): Row[] {
  const rows = text.split('\n').flatMap((line, index) => {
    if (!line.trim()) return [];
    try {
      const row = JSON.parse(line.trim()) as Record<string, unknown>;
      if (keys.every((key) => row[key] !== undefined)) return [row as Row];
    } catch {
      // It is named below.
    }
    throw new MemoraError(
      'invalid_input',
      `Line ${index + 1} is not a JSON object with ${keys.join(', ')}.`,
    );
  });
  if (rows.length === 0) throw new MemoraError('invalid_input', 'The file has no rows.');
  return rows;
}

const share = (part: number, whole: number): string =>
  whole === 0 ? 'none' : `${((100 * part) / whole).toFixed(1)}% (${part} of ${whole})`;

/** Texts are equal apart from case and a final full stop. */
export function isSameCall(expected: LooseCall, got: LooseCall | undefined): boolean {
  const plain = ({ function: name, arguments: args }: LooseCall): string =>
    JSON.stringify([name, Object.entries(args).sort()])
      .toLowerCase()
      .replaceAll('."', '"');
  return got !== undefined && plain(expected) === plain(got);
}

export async function evaluateRequests(
  setting: Setting,
  requests: LabelledRequest[],
  progress: Progress,
): Promise<void> {
  const { engine, model, signal } = setting;
  const ways: Record<string, (message: string) => Promise<FunctionCall | undefined>> = {
    'No language model': async (message) =>
      (await route({ engine, model: undefined }, message)).call,
  };
  if (model) {
    ways[`With ${model.name}`] = async (message) => (await route(setting, message)).call;
    ways[`${model.name} alone`] = async (message) => {
      const { prompt } = await engine.call('app_chat_route', { message });
      const reply = await model.complete(prompt, { signal });
      return (await engine.call('app_chat_route', { message, reply }).catch(() => undefined))?.call;
    };
  }

  const results = Object.keys(ways).map((name) => ({
    name,
    got: [] as (FunctionCall | undefined)[],
  }));
  const misses: string[] = [];
  for (const [index, request] of requests.entries()) {
    signal?.throwIfAborted();
    for (const { name, got } of results) got.push(await ways[name]!(request.text));
    const inUse = results[model ? 1 : 0]!.got[index];
    if (!isSameCall(request, inUse))
      misses.push(`${request.text} → ${inUse?.function} ${JSON.stringify(inUse?.arguments)}`);
    const rows = results.map(({ name, got }) => {
      const all = got.map((call, place) => ({ call, expected: requests[place]! }));
      const right = (lang?: string): string => {
        const among = all.filter(({ expected }) => !lang || expected.lang === lang);
        return share(
          among.filter(({ call, expected }) => isSameCall(expected, call)).length,
          among.length,
        );
      };
      const reads = all.filter(({ expected }) => READS.includes(expected.function));
      const changed = reads.filter(({ call }) => call && !READS.includes(call.function));
      const figures = { Right: right(), English: right('en'), German: right('de') };
      return {
        name,
        figures: { ...figures, 'Changes not asked for': `${changed.length} of ${reads.length}` },
      };
    });
    progress({ rows, misses: [...misses] }, index + 1, requests.length);
  }
}

export async function evaluatePairs(
  { engine, model, signal }: Setting,
  pairs: LabelledPair[],
  progress: Progress,
): Promise<void> {
  const results: { label: Label; alone: string; together: string; answered: boolean }[] = [];
  const problems = new Set<string>();
  for (const { stored, fact, label } of pairs) {
    signal?.throwIfAborted();
    const { problem, ...result } = await engine.call('app_chat_judge', { stored, fact });
    if (problem) problems.add(problem);
    results.push({ label, ...result });
    const row = (name: string, way: 'alone' | 'together'): Report['rows'][number] => {
      const harmful = results.filter((one) => isHarmful(one.label, one[way]));
      const figures = {
        Right: share(results.filter((one) => one.label === one[way]).length, results.length),
        Harmful: share(harmful.length, results.length),
        'Second opinions': String(
          way === 'together' ? results.filter((one) => one.answered).length : 0,
        ),
      };
      return { name, figures };
    };
    const rows = [
      row('The judge alone', 'alone'),
      ...(model ? [row(`With ${model.name}`, 'together')] : []),
    ];
    progress({ rows, misses: [...problems] }, results.length, pairs.length);
  }
}
