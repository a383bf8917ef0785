/** Memora's hooks in Claude Code's `settings.json`, among the user's own. */
import { isDeepStrictEqual } from 'node:util';
import { commandLine } from '../../src/lib/shared/format';
import { EVENTS, type Feature } from '../hook/features';
import { isObject, type JsonFile, type Path } from './json-file';
import { MANAGED, type Launch } from './launch';
import { hookVariables, mentionsHook } from './own-commands';
import type { Step } from './plan';

/** The hook keeps its own, shorter deadlines. These catch a Node that does not even start. */
const TIMEOUT_SECONDS = { SessionStart: 15, UserPromptSubmit: 5, Stop: 5 };
type EventName = keyof typeof TIMEOUT_SECONDS;
const EVENT_NAMES = Object.values(EVENTS);

interface Found {
  path: Path;
  command: string;
  /** Undefined where the user has built a command of their own around Memora's. */
  variables: string[] | undefined;
}

/** No variable stands for all, so that the user's own MEMORA_HOOKS still counts. */
export function variableFor(features: Feature[]): { MEMORA_HOOKS?: string } {
  return features.length < EVENT_NAMES.length ? { MEMORA_HOOKS: features.join(',') || 'none' } : {};
}

export function planHooks(settings: JsonFile, launch: Launch, features: Feature[]): Step[] {
  // Claude Code runs a hook in a POSIX shell, on Windows too.
  const command = [
    ...Object.entries({ ...launch.env, ...variableFor(features) }).map(
      ([name, value]) => `${name}=${commandLine([value])}`,
    ),
    commandLine([launch.node, launch.entry, 'hook']),
  ].join(' ');
  // Every start clears what was shown, and the first prompt makes up for a missed briefing.
  const wanted = EVENT_NAMES.filter((event) =>
    event === 'SessionStart'
      ? features.length > 0
      : features.some((feature) => (feature === 'reminder') === (event === 'Stop')),
  );

  for (const event of EVENT_NAMES) {
    const found = findHooks(settings, event);
    const ours = found.filter(({ variables }) => variables);
    const needed = wanted.includes(event) && ours.length === found.length;
    const kept = needed ? ours.shift() : undefined;
    for (const { path } of ours.reverse()) removeHook(settings, path);
    if (kept) {
      const renewed = [...(kept.variables ?? []).filter(isUsersOwn), command].join(' ');
      if (kept.command !== renewed) settings.set([...kept.path, 'command'], renewed);
    } else if (needed) {
      const hook = { type: 'command', command, timeout: TIMEOUT_SECONDS[event] };
      settings.set(['hooks', event, -1], { hooks: [hook] });
    }
  }
  return wanted.length > 0
    ? settings.change(`Set the hooks ${wanted.join(', ')}`, [command])
    : settings.change('Remove the hooks');
}

function isUsersOwn(variable: string): boolean {
  return ![...MANAGED, 'MEMORA_HOOKS'].some((name) => variable.startsWith(`${name}=`));
}

function findHooks(settings: JsonFile, event: EventName): Found[] {
  settings.get(['hooks'], 'object');
  const groups = (settings.get(['hooks', event], 'array') ?? []) as unknown[];
  return groups.flatMap((group, at) =>
    (isObject(group) && Array.isArray(group.hooks) ? group.hooks : []).flatMap(
      (hook: unknown, index): Found[] => {
        const command = isObject(hook) ? hook.command : undefined;
        if (typeof command !== 'string' || !mentionsHook(command)) return [];
        const path = ['hooks', event, at, 'hooks', index];
        return [{ path, command, variables: hookVariables(command) }];
      },
    ),
  );
}

/** Its group, its event and `hooks` go with it, as far as it was all that they held. */
function removeHook(settings: JsonFile, path: Path): void {
  settings.set(path, undefined);
  const isEmpty = (length: number, empty: object): boolean =>
    isDeepStrictEqual(settings.get(path.slice(0, length)), empty);
  if (isEmpty(4, [])) settings.set(path.slice(0, 3), undefined);
  if (isEmpty(2, [])) settings.set(path.slice(0, 2), undefined);
  if (isEmpty(1, {})) settings.set(path.slice(0, 1), undefined);
}
