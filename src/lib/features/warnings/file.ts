/** What is known of a file that an agent reads or edits. It runs on every such call, so it uses no model. */
import picomatch from 'picomatch/posix';
import { isWork } from '../../model/items';
import { liveText } from '../../model/lineage';
import { hasFaded, type Memory } from '../../model/memory';
import { ruleLineOf } from '../../model/rule-lines';
import { isReadBy } from '../../shared/rule-files';
import { anchoredTo } from '../../store/queries/anchors';
import {
  allOf,
  CLOSED,
  CURRENT,
  inProject,
  not,
  ofType,
  RULE_LINE,
  SCOPED_RULE,
  shownIn,
} from '../../store/queries/conditions';
import { NEWEST_FIRST } from '../../store/queries/orders';
import type { Call } from '../call';
import type { Notes } from '../recall/notes';
import { mayStopEdit } from './choose';
import { bearingOnCode } from './code';
import { unhelpfulCount } from './record';
import { isGuard, passageOf, say, unsaid, type Told } from './say';
import { shelfOf, worthSaying } from './weigh';

export interface Touch {
  paths: string[];
  edit?: string;
  client?: string;
  loaded?: string[];
  shown: string[];
}

const MAX_PATHS = 20;
const MAX_NOTES = 3;
const LOOKED_AT = 50;
/** The rules that find no room come with the next file. */
const RULE_CHARS = 3_000;
/** To write about an approach is not to take it. */
const PROSE = /\.(?:mdx?|mdc|markdown|rst|adoc)$/i;

export async function notesOnFiles(call: Call, touch: Touch): Promise<Notes & { stop?: true }> {
  const paths = touch.paths.slice(0, MAX_PATHS);
  const { edit, shown } = touch;
  const against = unsaid('edit', edit ? walkedInto(call, paths, edit) : [], shown);
  const warning = await say(call, 'edit', against);
  if (warning.text) return { ...warning, stop: true };

  let room = RULE_CHARS;
  const rules = unsaid('file', scopedRules(call, paths, touch), shown).filter(
    ({ text }, place) => (room -= text.length) > 0 || place === 0,
  );
  return say(call, 'file', [...unsaid('file', anchoredNotes(call, paths), shown), ...rules]);
}

function holdsFor({ metadata }: Memory, paths: string[]): boolean {
  const scope = ruleLineOf(metadata)?.scope ?? [];
  const covers = (place: string, path: string): boolean =>
    place.endsWith('/') && !place.includes('*') ? path.startsWith(place) : matcherOf(place)(path);
  return scope.length === 0 || scope.some((place) => paths.some((path) => covers(place, path)));
}

const matchers = new Map<string, (path: string) => boolean>();

/** Clients read a bare `*.sql` as any such file, however deep. */
function matcherOf(glob: string): (path: string) => boolean {
  const forms = [
    glob,
    `${glob.replace(/\/$/, '')}/**`,
    glob.replace(/(?<=^|\/)(?=\*\.[^/]*$)/, '**/'),
  ];
  if (!matchers.has(glob)) matchers.set(glob, picomatch(forms, { dot: true }));
  return matchers.get(glob)!;
}

function walkedInto(call: Call, paths: string[], edit: string): Told[] {
  const code = paths.filter((path) => !PROSE.test(path));
  if (code.length === 0) return [];
  const candidates = bearingOnCode(shelfOf(call), code.join(' '), edit);
  const inForce = candidates.filter(
    ({ memory, signals }) => holdsFor(memory, code) && mayStopEdit(signals),
  );
  return worthSaying(inForce, 'edit').map(({ memory, key }) => ({
    memory,
    text: passageOf(memory, (statement) => statement === key.text),
  }));
}

/** What was shown keeps its place, so that reading a file again brings nothing more. */
function anchoredNotes({ store, project }: Call, paths: string[]): Told[] {
  const folders = paths.flatMap((path) =>
    [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)),
  );
  const notes = store.present.select(
    allOf(
      anchoredTo([...paths, ...folders]),
      inProject(project),
      CURRENT,
      shownIn('recall'),
      not(RULE_LINE),
      not(allOf(ofType('todo', 'issue'), CLOSED)),
    ),
    { order: NEWEST_FIRST, limit: 4 * LOOKED_AT },
  );
  const anchors = store.anchors.of(notes.map(({ uid }) => uid));
  return notes
    .filter((memory) => !hasFaded(memory, store.now()) && unhelpfulCount(memory) === 0)
    .flatMap((memory) => {
      // What an outdated statement names is no longer the note's concern.
      const live = anchors
        .get(memory.uid)!
        .anchors.filter(({ name }) => liveText(memory).includes(name));
      const own = live.find(({ path }) => paths.includes(path));
      // A fact that names a folder is seldom about each file in it.
      const anchor = own ?? live.find(({ path }) => folders.includes(path) && isGuard(memory));
      return anchor ? { memory, anchor, isOwn: anchor === own } : [];
    })
    .slice(0, LOOKED_AT)
    .map((one) => ({
      ...one,
      worth:
        2 * Number(isGuard(one.memory)) +
        3 * Number(one.isOwn) +
        Number(isWork(one.memory.metadata)),
    }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, MAX_NOTES)
    .map(({ memory, anchor }) => ({
      memory,
      text: passageOf(memory, (statement) => statement.includes(anchor.name)),
    }));
}

function scopedRules(
  { store, project }: Call,
  paths: string[],
  { client, loaded = [] }: Touch,
): Told[] {
  return store.present
    .select(allOf(SCOPED_RULE, inProject(project), CURRENT))
    .filter((memory) => {
      const { file } = ruleLineOf(memory.metadata)!;
      const isLoaded = loaded.includes(file) || paths.includes(file) || loadsItself(client, file);
      return !isLoaded && holdsFor(memory, paths) && unhelpfulCount(memory) === 0;
    })
    .map((memory) => ({ memory, text: liveText(memory) }));
}

/** Codex reads only the files between the top of the repository and its own folder. */
const loadsItself = (client: string | undefined, file: string): boolean =>
  client === 'claude-code' && isReadBy(client, file);
