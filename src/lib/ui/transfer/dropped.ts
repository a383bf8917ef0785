export interface Picked {
  path: string;
  file: File;
}

/** Of a folder, only what an import can read is taken, and nothing that tools have put there. */
const READABLE = /\.(md|markdown|mdx|jsonl?|db|db-wal)$/i;
const IGNORED_FOLDER = /(^|\/)(node_modules|\.git)(\/|$)/;

export function picked(files: File[]): Picked[] {
  return files
    .filter(
      ({ webkitRelativePath: path }) =>
        !path || (READABLE.test(path) && !IGNORED_FOLDER.test(path)),
    )
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** The items of a drop are gone after the event, so this must be called during it. */
export async function dropped({ items, files }: DataTransfer): Promise<Picked[]> {
  const folders = [...items].map((item) => item.webkitGetAsEntry()).filter((e) => e?.isDirectory);
  const loose = picked([...files].filter(({ name }) => !folders.some((f) => f!.name === name)));
  return [...loose, ...(await Promise.all(folders.map((folder) => filesIn(folder!)))).flat()];
}

async function filesIn(entry: FileSystemEntry): Promise<Picked[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    if (!READABLE.test(path)) return [];
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    return [{ path, file }];
  }
  if (IGNORED_FOLDER.test(path)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (some.length === 0) return found;
    found.push(...(await Promise.all(some.map(filesIn))).flat());
  }
}
