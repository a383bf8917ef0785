/** Cuts a plan into its steps and its code. */
import { createClassifier } from '../../shared/classifier';
import { passages } from '../../text/passages';
import weights from './headings.weights.json';

/** Two short sentences often make one step, while a whole paragraph blurs its steps. */
const STEP_CHARS = 200;

const FENCED = /^[ \t]*(`{3,}|~{3,}).*\n([^]*?)(?:^[ \t]*\1|(?![^]))/gm;
/** A line goes on with the one before, unless it starts an item, a heading or a row. */
const NEXT_BLOCK = /\n(?=[ \t>]*(?:$|[-*+•]\s|\||#{1,6}\s|\d{1,3}[.)]\s))|(?<=^#.*|:\**|^)\n/m;
const ITEM = /^[\s>]*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s)?/;
const HEADING = /^\s*(#{1,6})\s+(.*)|^\s*(?:\*\*([^*]+)\*\*:?|(.{1,80}):\**)\s*$/s;
/** A line that leads in ranks below every heading. */
const LEAD_IN = 7;

const LABEL = /^([^:]{1,40}):\s/;

const classify = createClassifier<'aside' | 'steps'>(weights);

/** Whether a heading such as "Out of scope" shuns whatever stands under it. */
const setsAside = (heading = ''): boolean =>
  heading !== '' && classify(heading.replace(/[\s:]+$/, '')).aside > 0.7;

export function partsOfPlan(plan: string): { steps: string[]; code: string[] } {
  const code: string[] = [];
  const prose = plan.replace(/\r\n?/g, '\n').replace(FENCED, (_, __, body: string) => {
    code.push(body);
    return '';
  });
  const steps: string[] = [];
  let aside: number | undefined;
  for (const block of prose.split(NEXT_BLOCK).filter((block) => /\p{L}/u.test(block))) {
    const isItem = ITEM.test(block);
    const [heading, hashes, ...titles] = (!isItem && HEADING.exec(block)) || [];
    const level = hashes?.length ?? LEAD_IN;
    if (aside !== undefined && !isItem && level <= aside) aside = undefined;
    if (aside !== undefined) continue;
    const text = (titles.find(Boolean) ?? block.replace(ITEM, '')).replaceAll('**', '').trim();
    if (heading && setsAside(text)) aside = level;
    else if (!setsAside(LABEL.exec(text)?.[1]))
      steps.push(...passages(text.replace(/\s+/g, ' '), STEP_CHARS));
  }
  return { steps: [...new Set(steps)], code };
}
