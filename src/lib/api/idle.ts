/** Arguments that the rest of a call puts out of effect. The call goes ahead, and its result says so. */
import type { Call } from '../features/call';
import { ALL_PROJECTS, GLOBAL_PROJECT } from '../model/projects';

/** For each argument, why it does nothing in this call, if it does not. */
export type Idle<Name extends PropertyKey = string> = Partial<
  Record<Name, string | false | undefined>
>;

type ById = { project?: string; ids?: number[] } & Partial<
  Record<`${'memory' | 'match' | 'from' | 'to' | 'source' | 'target'}_id`, number>
>;

/** Agents pass their project to every tool, which is only worth a word where it does not fit. */
export function byId(args: ById, { store }: Call): Idle<'project'> {
  const { project = ALL_PROJECTS, ids = [] } = args;
  if (project === ALL_PROJECTS) return {};
  const { memory_id, match_id, from_id, to_id, source_id, target_id } = args;
  const foreign = [memory_id, match_id, from_id, to_id, source_id, target_id, ...ids]
    .map((id) => (id === undefined ? undefined : store.present.byNumber(id)))
    .find((memory) => memory && memory.project !== project && memory.project !== GLOBAL_PROJECT);
  return {
    project:
      foreign &&
      `a call by id works across projects, and #${foreign.number} belongs to "${foreign.project}"`,
  };
}

export function unmoved(
  {
    memory_id,
    project = ALL_PROJECTS,
    move_to,
  }: { memory_id: number; project?: string; move_to?: string },
  { store }: Call,
): string | false {
  const held = store.present.find(memory_id)?.project;
  if (move_to || [ALL_PROJECTS, held].includes(project)) return false;
  return `#${memory_id} stays in "${held}". To move it, pass move_to: "${project}"`;
}

export function wholeStore({ project }: { project?: string }): Idle<'project'> {
  return { project: project !== ALL_PROJECTS && 'this always covers the whole store' };
}

export function withoutText(fields: string[] = []): string | false {
  const hasText = fields.includes('content') || fields.includes('content_preview');
  return fields.length > 0 && !hasText && 'fields leaves the text out';
}

export function inView(args: { content_mode: string; fields?: string[] }): Idle<'preview_chars'> {
  return {
    preview_chars:
      args.content_mode === 'full' ? 'content_mode is "full"' : withoutText(args.fields),
  };
}

export function unscored({ fields }: { fields?: string[] }): Idle<'fields.score'> {
  return { 'fields.score': fields?.includes('score') && 'only a search has a score' };
}
