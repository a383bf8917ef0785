/** Memora's hooks among the user's own. Claude Code's `settings.json` and Codex's `hooks.json` have one shape. */
import { isDeepStrictEqual } from 'node:util';
import { listOf, type Feature } from '../hook/features';
import { lineOf, type Dialect, type Trigger } from './dialects';
import { isObject, type JsonFile, type Path } from './json-file';
import { MANAGED, type Launch } from './launch';
import { assignment, mentionsHook, readHook, type OwnHook } from './own-commands';
import type { Step } from './plan';

interface Found {
  path: Path;
  /** Undefined where the user has built a command of their own around Memora's. */
  own: OwnHook | undefined;
}

/** No variable stands for all, so that the user's own MEMORA_HOOKS still counts. */
export function variableFor(features: Feature[]): { MEMORA_HOOKS?: string } {
  return listOf(features) === 'all' ? {} : { MEMORA_HOOKS: listOf(features) };
}

export function planHooks(
  settings: JsonFile,
  dialect: Dialect,
  launch: Launch,
  features: Feature[],
): Step[] {
  const managed = Object.entries({ ...launch.env, ...variableFor(features) }).map(([name, value]) =>
    assignment(name, value),
  );
  const usersOwn = (hook?: OwnHook): string[] => (hook?.variables ?? []).filter(isUsersOwn);
  // A new hook works in the same project as the earlier ones.
  const inherited = usersOwn(ownHooks(settings, dialect)[0]);
  const wanted: string[] = [];

  for (const [event, trigger] of Object.entries(dialect.triggers)) {
    const matcher = matcherOf(trigger, features);
    if (matcher !== false) wanted.push(event);
    const found = findHooks(settings, event);
    const ours = found.filter(({ own }) => own);
    const needed = matcher !== false && ours.length === found.length;
    const kept = needed ? ours.find(({ path }) => canStay(settings, path, matcher)) : undefined;
    const variables = [...(ours[0] ? usersOwn((kept ?? ours[0]).own) : inherited), ...managed];
    const fields = dialect.fieldsOf(launch, variables);
    if (kept) {
      for (const [key, value] of Object.entries(fields)) settings.set([...kept.path, key], value);
      if (matcher) settings.set([...kept.path.slice(0, 3), 'matcher'], matcher);
    }
    for (const one of ours.reverse()) if (one !== kept) removeHook(settings, one.path);
    if (needed && !kept) {
      const hook = { type: 'command', ...fields, timeout: trigger.timeout };
      settings.set(['hooks', event, -1], { matcher, hooks: [hook] });
    }
  }
  return wanted.length > 0
    ? settings.change(`Set the hooks ${wanted.join(', ')}`, [
        lineOf(dialect.fieldsOf(launch, managed)),
      ])
    : settings.change('Remove the hooks');
}

export function ownHooks(settings: JsonFile, { triggers }: Dialect): OwnHook[] {
  return Object.keys(triggers).flatMap((event) =>
    findHooks(settings, event).flatMap(({ own }) => own ?? []),
  );
}

/** False if no feature needs the event, and undefined if it is not about a tool. */
function matcherOf({ needs }: Trigger, features: Feature[]): string | undefined | false {
  const needed = features.flatMap<string | true>((feature) => needs[feature] ?? []);
  if (needed.length === 0) return false;
  return needed.includes(true) ? undefined : [...new Set(needed)].join('|');
}

/** The matcher of a group that holds other hooks too is the user's. */
function canStay(settings: JsonFile, path: Path, matcher: string | undefined): boolean {
  const group = settings.get(path.slice(0, 3)) as { matcher?: string; hooks: unknown[] };
  return !matcher || group.matcher === matcher || group.hooks.length === 1;
}

function isUsersOwn(variable: string): boolean {
  return ![...MANAGED, 'MEMORA_HOOKS'].some((name) => variable.startsWith(`${name}=`));
}

function findHooks(settings: JsonFile, event: string): Found[] {
  settings.get(['hooks'], 'object');
  const groups = (settings.get(['hooks', event], 'array') ?? []) as unknown[];
  return groups.flatMap((group, at) =>
    (isObject(group) && Array.isArray(group.hooks) ? group.hooks : []).flatMap(
      (hook: unknown, index): Found[] => {
        const line = isObject(hook) ? lineOf(hook) : '';
        if (!mentionsHook(line)) return [];
        return [{ path: ['hooks', event, at, 'hooks', index], own: readHook(line) }];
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
