/** The briefing that an agent would get, for the app, which sees no checkout. */
import type { Drift } from '../../shared/repository';
import { isReadBy } from '../../shared/rule-files';
import { allOf, CURRENT, inProject } from '../../store/queries/conditions';
import type { Call } from '../call';
import { briefingOf } from '../recall/briefing';
import { estimateTokens } from '../results/paging';

interface BriefingRequest {
  project: string;
  client?: string;
  /** What the last check has found, in place of a look at the checkout. */
  drift: { id: number; drift: Drift[] }[];
}

export interface Briefing {
  text: string;
  tokens: number;
  /** The rule files whose lines are left out, since the client reads them itself. */
  loaded: string[];
}

export async function briefingFor(call: Call, request: BriefingRequest): Promise<Briefing> {
  const { project, client } = request;
  const files = call.store.present.bulk.ruleFiles(allOf(inProject(project), CURRENT));
  const own = files.filter((file) => isReadBy(client, file));
  // As `memora hook` has it: without a file of its own at the top, a client reads AGENTS.md.
  const fallsBack = client && !own.some((file) => /^(\.claude\/)?[^/]+$/.test(file));
  const loaded = files.filter((file) => own.includes(file) || (fallsBack && file === 'AGENTS.md'));

  const known = new Map(request.drift.map(({ id, drift }) => [id, drift]));
  const { text } = await briefingOf(
    { ...call, project },
    { client, loaded, subagent: false },
    known.size === 0
      ? undefined
      : (memories) =>
          new Map(
            memories.flatMap(({ uid, number }) => {
              const drift = known.get(number);
              return drift ? [[uid, drift] as const] : [];
            }),
          ),
  );
  return { text, tokens: Math.round(estimateTokens(text)), loaded };
}
