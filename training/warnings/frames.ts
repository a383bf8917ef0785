/** Fills frames with phrases of all projects, so that a tagger learns the frame and not the topic. */
import { textOf } from '../../src/lib/text/spans';
import { sentences } from '../../src/lib/text/statements';
import { seededRandom } from '../classifier/fit';
import { marked, readFrames, type Marked, type Project } from './data';

const FILLINGS = 14;
const SLOT = /THING|NAME|DOING|DO|WHY/g;

const asClause = (text: string): string =>
  text[0]!.toLowerCase() + text.slice(1).replace(/\.$/, '');

function phrasesOf(projects: Project[]): Record<string, string[]> {
  const notes = projects.flatMap(({ notes }) => notes.filter(({ shunned }) => shunned[0]));
  const spans = notes.map(({ text, shunned }) => textOf(text, shunned[0]!));
  const isDoing = (span: string): boolean => /^\w+ing /.test(span);
  return {
    THING: spans.filter((span) => !isDoing(span) && span.split(' ').length <= 6),
    NAME: notes.flatMap(
      ({ text }) => text.match(/(?<=`)[\w.]{4,}(?=`)|(?<=[a-z] )[A-Z]\w{3,}/g) ?? [],
    ),
    DOING: spans.filter(isDoing).map(asClause),
    DO: projects
      .flatMap(({ cases }) => cases)
      .filter(({ label, shunned }) => ['named', 'work', 'keeps'].includes(label) && !shunned[0])
      .filter(({ text }) => /^[A-Z][a-z]+ [^,;.?']{10,60}\.$/.test(text))
      .map(({ text }) => asClause(text)),
    WHY: notes
      .filter(({ text }) => /\btried\b/i.test(text))
      .flatMap(({ text }) => sentences(text)[1]?.split(/[,;:]/)[0] ?? [])
      .map(asClause),
  };
}

export function filled(sort: 'step' | 'note', projects: Project[]): Marked[] {
  const [phrases, random] = [phrasesOf(projects), seededRandom()];
  const pick = (slot: string): string =>
    phrases[slot]![Math.floor(random() * phrases[slot]!.length)]!;
  return readFrames(sort).flatMap((frame) =>
    Array.from({ length: FILLINGS }, () =>
      marked(frame.replace(SLOT, pick).replace(/(?<=^\{?|\. \{?)[a-z]/g, (a) => a.toUpperCase())),
    ),
  );
}
