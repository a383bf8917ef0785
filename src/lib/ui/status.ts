/** The engine's state in words. */
import type { ModelStatus } from '../model/ports';
import type { EngineState } from '../runtime/engine/state';
import { count } from '../shared/format';

export type Tone = 'good' | 'busy' | 'quiet' | 'bad';

export interface Status {
  tone: Tone;
  text: string;
}

const LINK_PROBLEMS: Partial<Record<EngineState['link'], string>> = {
  refused:
    'The hub does not know this browser, so agents do not see what you change here. Run `memora open` to pair it again.',
  foreign:
    'What answers on this port is not the hub that this browser was paired with, so nothing is sent to it. Run `memora doctor`, then `memora open`.',
};

export const MODEL_NAMES: Record<ModelStatus['role'], string> = {
  embedder: 'Embedder',
  judge: 'Judge',
  reranker: 'Reranker',
  language: 'Language model',
};

/** Everything that is wrong, each with what to do about it. */
export function problemsOf(state: EngineState): Status[] {
  const failures = [state.failure, state.rejection, state.hub?.problem].map((f) => f?.message);
  const models = state.models
    .filter((model) => model.state === 'failed')
    .map(
      ({ role, problem }) =>
        `The ${role} is not available: ${problem ?? 'it failed'}. Memories are still stored and found by keyword.`,
    );
  const problems = [...new Set([...failures, LINK_PROBLEMS[state.link], ...models])].flatMap(
    (text): Status[] => (text ? [{ tone: 'bad', text }] : []),
  );
  if (state.link === 'down' && state.phase === 'ready') {
    const waiting =
      state.unsent > 0 ? `${count(state.unsent, 'change')} will reach` : 'Changes reach';
    problems.push({
      tone: 'quiet',
      text: state.filled
        ? `The hub is not running. You can search and edit. ${waiting} your agents when it is back: any agent starts it, and so does \`memora open\`.`
        : 'The hub is not running, and this browser has no copy of your memories yet. Run `memora open`.',
    });
  }
  return problems;
}

export function bridgeStatus(state: EngineState): Status {
  const { phase, link, role, rejection, hub } = state;
  if (state.standalone) return { tone: 'quiet', text: 'None' };
  if (phase === 'unpaired') return { tone: 'quiet', text: 'Not paired' };
  if (phase === 'failed' || rejection) return { tone: 'bad', text: 'Not connected' };
  if (link === 'connecting') return { tone: 'busy', text: 'Connecting' };
  if (link === 'down') return { tone: 'quiet', text: 'Hub stopped' };
  if (link !== 'connected') return { tone: 'bad', text: 'Not connected' };
  if (role === 'syncing' || !hub) return { tone: 'busy', text: 'Catching up' };
  if (hub.problem) return { tone: 'bad', text: 'Needs attention' };
  return {
    tone: 'good',
    text: hub.agents.length > 0 ? count(hub.agents.length, 'agent') : 'Connected',
  };
}

export function modelsStatus({ models, pending }: EngineState): Status {
  const loading = models.filter(({ state }) => state === 'downloading');
  if (models.some(({ state }) => state === 'failed')) return { tone: 'bad', text: 'Failed' };
  if (loading.length > 0) {
    const sum = (key: 'bytes' | 'received'): number => loading.reduce((n, m) => n + m[key], 0);
    return {
      tone: 'busy',
      text: `Fetching ${Math.floor((100 * sum('received')) / sum('bytes'))}%`,
    };
  }
  const has = (role: ModelStatus['role']): boolean =>
    models.some((model) => model.role === role && model.state === 'ready');
  if (!has('embedder')) return { tone: 'quiet', text: models.length > 0 ? 'Keywords only' : '–' };
  if (!has('judge')) return { tone: 'quiet', text: 'No judge' };
  if (pending > 0) return { tone: 'busy', text: `${pending.toLocaleString('en')} to go` };
  return { tone: 'good', text: 'Ready' };
}
