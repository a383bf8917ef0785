/** Makes the requests to train on: each frame many times, varied and wrapped as people write. */
import { POLITE, READING_INTENTS } from '../../src/lib/features/chat/intents';
import { seededRandom } from '../classifier/fit';
import { corpusOf, type Language } from './corpus';
import { MARK, unmarked, type Request } from './marks';
import { sloppy } from './noise';
import { createFiller, readFrames } from './notation';

/** Arguments whose edges have to be learnt. */
const FREE = /\$(?:text|topic|chore|old|new|tags)/g;
/** The share of orders in which a remark names the memory, and the order says "it". */
const REMARKED = 0.2;
const ANY_TEXT = 0.25;
const PADDED = 0.15;
const MAX_CHOICES = 110;

/** "#4 is done" as "is #4 done". What does not start with a memory becomes a tag question. */
function turned(statement: string, language: Language): string {
  const [, subject, verb, rest] =
    /^((?:[\p{L}. ]* )?\[\w+:#?\d+\](?: (?:and|und) [^\]]*\])?) (\p{Ll}+)((?:\[[^\]]*\]|[^,.;[])*?)(?:[,.;]| - |$)/u.exec(
      statement,
    ) ?? [];
  if (!verb || !rest) return `${statement}, ${language === 'de' ? 'oder' : 'right'}?`;
  return language === 'de' || /^(?:is|was|are|has|can|should|must|may)$/.test(verb)
    ? `${verb} ${subject}${rest}`
    : `does ${subject} ${verb.replace(/s$/, '')}${rest}`;
}

/** `times` scales how often each frame is filled. */
export function filledFrames(language: Language, times: number): Request[] {
  const random = seededRandom();
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)]!;
  const { frames, parts } = readFrames(language);
  const changes = frames.filter(({ intent }) => !READING_INTENTS.includes(intent));
  for (const shape of ['do', 'imp', 'say'])
    parts[shape.toUpperCase()] = changes
      .filter((frame) => frame.shape === shape)
      // With a question mark, these are still requests, or the mark is part of their text.
      .filter(({ text }) => !/\$text|mind\}/.test(text) || / that \$text$/.test(text))
      .map(({ text }) => text);
  const fill = createFiller(language, { ...corpusOf(language), ...parts }, random);

  const anyText = (): string => {
    const other = pick(frames);
    const { text } = unmarked(other.intent, fill(other.text, other));
    const sentence = text.replace(/[.?]*$/, other.intent === 'ask' ? '?' : '.');
    return random() < 0.4 ? `${sentence} ${anyText()}` : sentence.replace(/\.$/, '');
  };

  return frames.flatMap((frame) => {
    const { intent, shape, text } = frame;
    const named = [...text.matchAll(/\{([A-Z]+)\}|\$(?:fact|question)/g)];
    const choices = named.reduce(
      (sum, [, name]) => sum + (parts[name!]?.length ?? 40) / 2,
      text.split('|').length,
    );
    const count =
      times *
      (8 +
        8 * (text.match(FREE)?.length ?? 0) +
        (frame.common ? MAX_CHOICES : Math.min(choices, MAX_CHOICES)));
    return Array.from({ length: count }, () => {
      const remarked =
        ['do', 'imp'].includes(shape) &&
        /^[^@]*@(?![abx'])[^@]*$/.test(text) &&
        !/\{[^}]*@|@[^{]*\}/.test(text) &&
        random() < REMARKED;
      let core = fill(remarked ? text.replace('@', '{PRONOUN}') : text, frame);
      if (shape === 'turned') core = turned(core, language);
      // After a colon, any words at all are a text to keep.
      if (shape !== 'bare' && intent !== 'ask' && random() < ANY_TEXT)
        core = core.replace(/(?<=: ?\[text:)[^\]]*(?=\]$)/, () => anyText());
      // People put in words that no frame foresees.
      const gaps = [...core.matchAll(/(?<![:,]) (?![^[]*\]|\[(?:text|topic))/g)];
      if (gaps.length > 0 && random() < PADDED) {
        const { index } = pick(gaps);
        const afterText = /\[(?:text|topic):[^\]]*\]$/.test(core.slice(0, index));
        if (!afterText) core = `${core.slice(0, index)} ${pick(parts.ASIDE!)}${core.slice(index)}`;
      }
      if (language === 'de' && shape === 'do' && random() < 0.25)
        core = core.replace(/(?<=\d\]) /, ' bitte ');
      let wrapper = shape === 'bare' ? '%' : pick(parts[`WRAP_${shape}`]!);
      if (remarked) wrapper = pick(parts[`REMARKED_${shape}`]!);
      // Whatever follows a new text is part of it.
      if (/\[text:[^\]]*[^"”“']\]$/.test(core))
        wrapper = wrapper
          .replace(/\{(?:TAIL|END)\}$/, '{||||||.|.|.|{THANKS}}')
          .replace('{QTAIL}', `{?|?||, ${language === 'de' ? 'bitte' : 'please'}?}`);
      let line = fill(wrapper, { ...frame, shape: 'say' }).replace('%', () => core);
      // A polite request stays one with a question mark.
      if (POLITE.test(line.replace(MARK, ''))) {
        if (shape === 'bare' || shape === 'turned') return [];
        if (!line.includes('?') && random() < 0.5) line = line.replace(/[.!]*$/, '?');
      }
      return unmarked(intent, sloppy(line, random));
    }).flat();
  });
}
