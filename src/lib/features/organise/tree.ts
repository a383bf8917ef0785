/** Turns things that have a path into the nested nodes of the hierarchy tools. */
export interface Branch<T> {
  name: string;
  path: string[];
  /** What sits at this very path. */
  own: T[];
  /** That, and all that sits below. */
  all: T[];
  children: Branch<T>[];
}

/** No real hierarchy is deeper, and every level repeats the path above it. */
const MAX_DEPTH = 10;

export function treeOf<T>(
  items: T[],
  pathOf: (item: T) => string[],
  path: string[] = [],
): Branch<T> {
  const own: T[] = [];
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const segment = path.length < MAX_DEPTH ? pathOf(item)[path.length] : undefined;
    if (segment === undefined) own.push(item);
    else if (groups.has(segment)) groups.get(segment)!.push(item);
    else groups.set(segment, [item]);
  }
  const children = [...groups].map(([name, group]) => treeOf(group, pathOf, [...path, name]));
  return { name: path.at(-1) ?? 'root', path, own, all: items, children };
}
