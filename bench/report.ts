/** Prints the median and the worst of several measurements, in milliseconds. */
export async function report(
  name: string,
  runs: number,
  measure: () => Promise<number>,
): Promise<void> {
  const times: number[] = [];
  while (times.length < runs) times.push(await measure());
  times.sort((a, b) => a - b);
  console.log(
    `${name.padEnd(46)} median ${times[runs >> 1]!.toFixed(0).padStart(6)} ms   worst ${times.at(-1)!.toFixed(0).padStart(6)} ms`,
  );
}
