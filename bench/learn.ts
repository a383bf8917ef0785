/** Time and memory of `memora learn` on made-up transcripts: `learn [MEGABYTES]`. It needs Linux. */
import { spawn } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { readLines } from '../training/classifier/lines';
import { Home } from './home';
import { asLines, claude, codex } from './learn/records';

const [MEGABYTES = 1_000] = process.argv.slice(2).map(Number);
/** The first file is a third of it all, and has a line that is too long to hold. */
const USUAL_FILE_BYTES = 5e6;
const OUTPUT_CHARS = [200, 600, 1_500, 4_000, 400, 12_000, 900, 30_000];

const textsIn = (file: string): string[] =>
  readLines(`training/data/${file}`).map((one) => one.text);
const prompts = [...textsIn('corrections/other.txt'), ...textsIn('corrections/v-prompts.txt')];
const replies = [...textsIn('attempts/steps.txt'), ...textsIn('attempts/v-replies.txt')];
const code = readFileSync('package-lock.json', 'utf8');

function generate(root: string): { bytes: number; prompts: number } {
  let [bytes, turn] = [0, 0];
  for (let file = 0; bytes < MEGABYTES * 1e6; file++) {
    const [name, make] = file % 2 === 0 ? ['claude', claude] : ['codex', codex];
    const client = make(root, `talk${file}`);
    const path = join(root, name, client.path);
    const append = (records: object[]): void => {
      const lines = Buffer.from(asLines(records));
      appendFileSync(path, lines);
      bytes += lines.length;
    };
    mkdirSync(dirname(path), { recursive: true });
    const end = bytes + (file === 0 ? (MEGABYTES * 1e6) / 3 : USUAL_FILE_BYTES);
    append([...client.start, client.output('x'.repeat(file === 0 ? MEGABYTES * 5e4 : 1))]);
    for (; bytes < end; turn++) {
      const steps = OUTPUT_CHARS.flatMap((chars, step) => [
        client.reply(`${replies[(turn * 7 + step) % replies.length]} This is step ${turn}.`),
        client.output(code.slice(turn % 1_000, (turn % 1_000) + chars)),
      ]);
      append([client.prompt(`${prompts[turn % prompts.length]} (${turn})`), ...steps]);
    }
  }
  return { bytes, prompts: turn };
}

function peakOf(pid: number): number {
  try {
    return Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
  } catch {
    // It has ended.
    return 0;
  }
}

const home = await Home.create();
try {
  const root = realpathSync(home.root);
  const made = generate(root);
  await (await home.agent()).settle();

  const env = {
    ...home.env,
    CLAUDE_CONFIG_DIR: join(root, 'claude'),
    CODEX_HOME: join(root, 'codex'),
  };
  const args = [home.entry, 'learn', '--transcripts', '--json'];
  const began = performance.now();
  const child = spawn(process.execPath, args, {
    env,
    cwd: root,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let peak = 0;
  const watching = setInterval(() => (peak = Math.max(peak, peakOf(child.pid!))), 20);
  const output = await text(child.stdout);
  const seconds = (performance.now() - began) / 1000;
  clearInterval(watching);

  const { passages, transcripts } = JSON.parse(output) as {
    passages?: unknown[];
    transcripts: object;
  };
  if (!passages) throw new Error(output);
  console.log(
    `${(made.bytes / 1e6).toFixed(0)} MB, with ${made.prompts} prompts and ${made.prompts * OUTPUT_CHARS.length} replies: ` +
      `${seconds.toFixed(1)} s, at most ${(peak / 1024).toFixed(0)} MB resident, ${passages.length} passages`,
  );
  console.log(transcripts);
} finally {
  await home.remove();
}
