/** Reads the frames of data/intents, and fills one in. training/data/README.md has the notation. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Language } from './corpus';

export const DATA = join(import.meta.dirname, '../data/intents');

export interface Frame {
  intent: string;
  shape: string;
  text: string;
  /** One of the wordings that most people use. */
  common: boolean;
}

const INNERMOST = /\{([^{}]*)\}/g;

export function readFrames(language: Language): {
  frames: Frame[];
  parts: Record<string, string[]>;
} {
  const [frames, parts] = [[] as Frame[], {} as Record<string, string[]>];
  for (const name of readdirSync(join(DATA, language)).sort()) {
    let head: string[] = [];
    for (const line of readFileSync(join(DATA, language, name), 'utf8').split('\n')) {
      if (!line || line.startsWith('//')) continue;
      if (/^[=:] [\w.]+(?: [a-z]+)?$/.test(line)) head = line.split(' ');
      else if (head[0] === '=') (parts[head[1]!] ??= []).push(...line.split(/ \| (?![^{]*\})/));
      else
        frames.push({
          intent: head[1]!,
          shape: head[2]!,
          text: line.replace(/^\* /, ''),
          common: line.startsWith('* '),
        });
    }
  }
  return { frames, parts };
}

/** What it gives has its arguments marked. */
export function createFiller(
  language: Language,
  fillers: Record<string, string[]>,
  random: () => number,
): (text: string, frame: Frame) => string {
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)]!;
  const quoted = (text: string): string => {
    const [open, close] = pick(['""', '""', '""', '“”', language === 'de' ? '„“' : "''"]);
    return `${open}${text.replace(/["“”„']/g, '')}${close}`;
  };
  const memory = (slot: string, shape: string): string => {
    const [number, chance] = [pick(fillers.number!), random()];
    if (chance < 0.04 && slot === 'id' && shape !== 'say') {
      const it = pick(fillers.IT!);
      return it.includes('[') ? it.replace('[:', '[id:') : `[id:${it}]`;
    }
    const plural = slot === 'from' && chance > 0.86 && chance < 0.92;
    const noun = plural ? '{NOUNS} ' : chance > 0.78 ? '{NOUN} ' : '';
    const id = chance > 0.89 || chance < 0.09 ? number : `#${number}`;
    return noun + (slot ? `[${slot}:${id}]` : id);
  };
  const argument = (name: string, { intent }: Frame): string => {
    const slot = name.replace(/^q(?=text|old)/, '');
    const source = { old: 'part', new: 'part', text: intent === 'create.todo' ? 'chore' : 'text' };
    const value = (): string => plain(`{${source[slot as 'old'] ?? slot}}`);
    if (['tags', 'project'].includes(slot)) return `[${slot}:${value()}]`;
    if (!['text', 'topic', 'old', 'new'].includes(slot)) return `{${name}}`;
    const quotes = slot !== name || random() < (slot === 'topic' ? 0.08 : 0.2);
    return `[${slot}:${quotes ? quoted(value()) : value()}]`;
  };
  const choose = (text: string): string => {
    while (text.includes('{'))
      text = text.replace(INNERMOST, (_, inner: string) => {
        const choices = inner.includes('|') ? inner.split('|') : fillers[inner];
        if (!choices?.length) throw new Error(`${language}: nothing fills {${inner}} in: ${text}`);
        return pick(choices);
      });
    return text;
  };
  const plain = (text: string): string =>
    /[{$]/.test(text) ? plain(choose(text.replace(/\$(\w+)/g, '{$1}'))) : text;
  const fill = (text: string, frame: Frame): string => {
    const slots: Record<string, string> = { '': 'id', a: 'from', b: 'to', x: '' };
    const next = choose(text.replaceAll('~', '{MAL}'))
      .replace(/@([abx]?)/g, (_, which: string) => memory(slots[which]!, frame.shape))
      .replace(/\$(\w+)/g, (_, name: string) => argument(name, frame));
    return /[{$@~]/.test(next) ? fill(next, frame) : next;
  };
  return fill;
}
