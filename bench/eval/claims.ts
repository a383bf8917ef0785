import type { Agent } from '../home';
import { percent } from './data';
import { absorbBeside } from './pairs';

/** As in FEVER and VitaminC. */
export interface Claim {
  claim: string;
  evidence: string;
  label: string;
}

/** Absorbs each claim that its evidence refutes, in a project that holds only the evidence. */
export async function evaluateClaims(
  agent: Pick<Agent, 'call'>,
  claims: Claim[],
): Promise<Record<string, number>> {
  const actions: string[] = [];
  for (const { claim, evidence } of claims.filter(({ label }) => label === 'REFUTES'))
    actions.push(await absorbBeside(agent, evidence, claim, `claim-${actions.length}`));
  const share = (action: string): number =>
    percent(actions.filter((taken) => taken === action).length, actions.length);
  return {
    'refuted claims': actions.length,
    'skipped %': share('skipped'),
    'contradicted %': share('contradicted'),
  };
}
