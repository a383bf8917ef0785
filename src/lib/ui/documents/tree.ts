import type { FragmentEntry } from '../../features/views/document';

export interface Branch {
  title: string;
  /** In the order of the document. */
  children: (Branch | FragmentEntry)[];
  /** The fragments at any depth. */
  size: number;
}

/** Fragments under their headings. A title that comes again later is a branch of its own. */
export function treeOf(fragments: FragmentEntry[]): Branch {
  const root: Branch = { title: '', children: [], size: fragments.length };
  for (const fragment of fragments) {
    let branch = root;
    for (const title of fragment.path) {
      const last = branch.children.at(-1);
      const next =
        last && 'title' in last && last.title === title ? last : { title, children: [], size: 0 };
      if (next !== last) branch.children.push(next);
      branch = next;
      branch.size += 1;
    }
    branch.children.push(fragment);
  }
  return root;
}
