import { createInterface } from 'node:readline/promises';

export type Flags = Record<string, string | boolean | undefined>;

/** Stored text must not steer the terminal. Line breaks and tabs stay. */
export function plain(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/(?![\n\t])\p{Cc}/gu, ' ');
}

export function plainLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

/** Enter gives `byDefault`, and the end of input no. */
export async function confirm(question: string, byDefault = true): Promise<boolean> {
  const prompt = createInterface(process.stdin, process.stdout);
  const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('n')));
  const answer = await Promise.race([
    prompt.question(`${question} ${byDefault ? '[Y/n]' : '[y/N]'} `).catch(() => 'n'),
    closed,
  ]);
  prompt.close();
  return answer.trim() ? /^y/i.test(answer.trim()) : byDefault;
}
