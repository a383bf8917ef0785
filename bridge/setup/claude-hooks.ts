/** Memora's hooks in Claude Code's `settings.json`, among the user's own. */
import { isDeepStrictEqual } from 'node:util';
import { commandLine } from '../../src/lib/ui/format';
import { EVENTS, type Feature } from '../hook/features';
import { isObject, type JsonFile, type Path } from './json-file';
import type { Launch } from './launch';
import type { Step } from './plan';

/** The plugin's launcher looks for the same. */
const OUR_COMMAND = /memora(?:\.js)?['"]? hook$/;

/** The hook keeps its own, shorter deadlines. These catch a Node that does not even start. */
const TIMEOUT_SECONDS = { SessionStart: 15, UserPromptSubmit: 5, Stop: 5 };
type EventName = keyof typeof TIMEOUT_SECONDS;
const EVENT_NAMES = Object.values(EVENTS);

interface Found {
  path: Path;
  command: string;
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
    const found = findOurs(settings, event);
    const kept = wanted.includes(event) ? found.shift() : undefined;
    for (const { path } of found.reverse()) removeHook(settings, path);
    if (kept && kept.command !== command) settings.set([...kept.path, 'command'], command);
    if (!kept && wanted.includes(event)) {
      const hook = { type: 'command', command, timeout: TIMEOUT_SECONDS[event] };
      settings.set(['hooks', event, -1], { hooks: [hook] });
    }
  }
  return wanted.length > 0
    ? settings.change(`Set the hooks ${wanted.join(', ')}`, [command])
    : settings.change('Remove the hooks');
}

function findOurs(settings: JsonFile, event: EventName): Found[] {
  settings.get(['hooks'], 'object');
  const groups = (settings.get(['hooks', event], 'array') ?? []) as unknown[];
  return groups.flatMap((group, at) =>
    (isObject(group) && Array.isArray(group.hooks) ? group.hooks : []).flatMap(
      (hook: unknown, index) =>
        isObject(hook) && typeof hook.command === 'string' && OUR_COMMAND.test(hook.command)
          ? [{ path: ['hooks', event, at, 'hooks', index], command: hook.command }]
          : [],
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
