export interface Times {
  median: number;
  p95: number;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Prints the median and the 95th percentile, in milliseconds. Of up to 20, that is the worst. */
export function summarise(name: string, measured: number[]): Times {
  const times = measured.toSorted((a, b) => a - b);
  const at = (share: number): number => times[Math.floor(share * times.length)] ?? NaN;
  const shown = (ms: number): string => `${ms.toFixed(ms < 100 ? 1 : 0).padStart(6)} ms`;
  console.log(`${name.padEnd(52)} median ${shown(at(0.5))}   p95 ${shown(at(0.95))}`);
  return { median: at(0.5), p95: at(0.95) };
}

export async function report(
  name: string,
  runs: number,
  measure: () => Promise<number>,
): Promise<Times> {
  const times: number[] = [];
  while (times.length < runs) times.push(await measure());
  return summarise(name, times);
}
