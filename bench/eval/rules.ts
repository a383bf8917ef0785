import type { Agent } from '../home';
import { listCurrent } from './data';

/** The one-line bullet points of 20 to 300 characters, outside code blocks. */
export function ruleLines(markdown: string): string[] {
  const prose = markdown.replaceAll('\r', '').replace(/^\s*```[^]*?^\s*```/gm, '');
  const bullets = prose.matchAll(/^ *[-*] +(.+)$(?!\n +[^\s*-])/gm);
  return [...bullets]
    .map(([, line]) => line!.trim())
    .filter(({ length }) => length >= 20 && length <= 300);
}

/** Absorbs the lines of a rule file one call each. They all hold at once. */
export async function evaluateRules(
  agent: Pick<Agent, 'call'>,
  lines: string[],
  project = 'rules',
): Promise<Record<string, number>> {
  let skipped = 0;
  for (const line of lines) {
    const result = await agent.call('memory_absorb', { facts: [line], project });
    if (result.warning) throw new Error(result.warning);
    skipped += result.skipped;
  }
  const whole = (await listCurrent(agent, project)).filter(({ outdated }) => !outdated);
  return {
    lines: lines.length,
    retired: lines.length - skipped - whole.length,
    skipped,
    opened: (await agent.call('memory_stats', { project })).open_reviews,
  };
}
