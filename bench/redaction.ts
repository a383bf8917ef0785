/** `redaction [LINES [SEED]] [--rows]`: what the redactor misses, what it destroys, and how its time grows. */
import { Redactor } from '../src/lib/text/redact';
import { HOSTILE, hostileText } from './redaction/hostile';
import { leaks, readCases } from './redaction/invented';
import { filledLines, packageDocs } from './redaction/package-docs';

const [lines = 20_000, seed = 1] = process.argv
  .slice(2)
  .filter((arg) => arg !== '--rows')
  .map(Number);
const redact = (text: string): string => new Redactor().text(text);

function list(name: string, faults: string[], total: number): void {
  console.log(
    `${name}: ${faults.length} of ${total} (${((100 * faults.length) / total).toFixed(3)}%)`,
  );
  if (!process.argv.includes('--rows')) return;
  for (const fault of faults) console.log(`    ${JSON.stringify(fault.slice(0, 200))}`);
}

// Both files are for measuring only. Whoever mends a fault that they show needs new ones.
const FILLINGS = [seed, seed + 1, seed + 2];
const secrets = FILLINGS.flatMap((own) => readCases('secrets.txt', own));
list(
  'Secrets missed',
  secrets.filter((one) => leaks(one, redact(one.text))).map(({ text }) => redact(text)),
  secrets.length,
);
const harmless = FILLINGS.flatMap((own) => readCases('harmless.txt', own));
list(
  'Harmless notes changed',
  harmless.map(({ text }) => text).filter((text) => redact(text) !== text),
  harmless.length,
);

const passages = packageDocs(lines, seed);
const changed = passages.flatMap((passage) => {
  const kept = new Set(filledLines(redact(passage)));
  return filledLines(passage).filter((line) => !kept.has(line));
});
list('Lines of packages’ docs changed', changed, passages.flatMap(filledLines).length);

/** CPU time, so that other programs do not bend the curve. */
function time(text: string): number {
  const start = process.cpuUsage();
  redact(text);
  return process.cpuUsage(start).user / 1_000;
}
const sizes = [250_000, 500_000, 1_000_000];
const show = (times: number[]): string => times.map((ms) => `${ms.toFixed(0)} ms`).join(', ');
const prose = passages.join('\n');
console.log(
  `250 kB, 500 kB and 1 MB of those docs: ${show(sizes.map((size) => time(hostileText(prose, size).slice(0, size))))}`,
);
const hostile = HOSTILE.map((unit) => ({
  unit,
  times: sizes.map((size) => time(hostileText(unit, size))),
}));
for (const { unit, times } of hostile.sort((a, b) => b.times[2]! - a.times[2]!).slice(0, 3))
  console.log(`The same of ${JSON.stringify(unit.slice(0, 20))} repeated: ${show(times)}`);
// Four times the text would take sixteen times as long if the time grew with the square.
const steep = hostile
  .filter(({ times }) => times[2]! > 10 * times[0]! + 200)
  .map(({ unit }) => unit);
list('Inputs whose time grows faster than their size', steep, hostile.length);
if (steep.length > 0) process.exitCode = 1;
