/** Finds the secrets that were stored under older rules. They are masked, but still on disk. */
import { pause } from '../../shared/pause';
import { preview } from '../../shared/preview';
import { MARK } from '../../text/secrets/finding';
import type { Call } from '../call';

export interface StoredSecret {
  /** The memory to purge. For a document, the root of the version. */
  id: number;
  project: string;
  kinds: string[];
  /** The masked text around it. */
  excerpt: string;
  /** It is not in the present text, but in an earlier one, a tag, the metadata or a skipped fact. */
  elsewhere?: true;
}

const CHARS_BEFORE = 60;
const EXCERPT_CHARS = 100;

export async function findSecrets({ store, checkCancelled }: Call): Promise<StoredSecret[]> {
  const found = new Map<number, StoredSecret>();
  for (const step of store.history.secrets()) {
    for (const { uid, kinds } of step) {
      const holder = store.present.byUid(uid);
      if (!holder) continue;
      const { number, project, content } =
        (holder.partOf && store.present.byUid(holder.partOf)) || holder;
      const all = new Set([...(found.get(number)?.kinds ?? []), ...kinds]);
      found.set(number, { id: number, project, kinds: [...all], ...excerptOf(content) });
    }
    await pause();
    checkCancelled();
  }
  return [...found.values()].sort((a, b) => a.id - b.id);
}

function excerptOf(content: string): Pick<StoredSecret, 'excerpt' | 'elsewhere'> {
  const at = content.indexOf(MARK);
  const from = Math.max(0, at - CHARS_BEFORE);
  const excerpt = (from > 0 ? '…' : '') + preview(content.slice(from), EXCERPT_CHARS);
  return { excerpt: excerpt.toWellFormed(), ...(at < 0 && { elsewhere: true }) };
}
