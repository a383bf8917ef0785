/** Every filter lives in the address, so that it can be bookmarked and survives a reload. */
import { goto } from '$app/navigation';
import { page } from '$app/state';
import type { Scope } from '../features/views/cards';
import type { AppKind } from '../model/kinds';
import { KIND_NAMES } from './memory/kinds';

type Params = Record<string, string | number | string[] | undefined>;

export function param(name: string): string | undefined {
  return page.url.searchParams.get(name) || undefined;
}

export function params(name: string): string[] {
  return page.url.searchParams.getAll(name).filter(Boolean);
}

/** This page's address with these parameters changed. An empty one is removed. */
export function hrefWith(changes: Params): string {
  const search = new URLSearchParams(page.url.search);
  for (const [name, value] of Object.entries(changes)) {
    search.delete(name);
    for (const item of [value].flat()) if (item) search.append(name, String(item));
  }
  return page.url.pathname + (search.size > 0 ? `?${search}` : '');
}

/** With `push`, the Back button undoes the change. */
export function setParams(changes: Params, push = false): Promise<void> {
  // eslint-disable-next-line svelte/no-navigation-without-resolve -- served from the origin's root
  return goto(hrefWith(changes), { replaceState: !push, keepFocus: true, noScroll: true });
}

export function scopeFromUrl(): Scope {
  const kinds = params('type').filter((name): name is AppKind => Object.hasOwn(KIND_NAMES, name));
  return { project: param('project'), tags: params('tag'), kinds };
}

export function isFiltered({ project, tags, kinds }: Scope): boolean {
  return Boolean(project) || tags.length + kinds.length > 0;
}
