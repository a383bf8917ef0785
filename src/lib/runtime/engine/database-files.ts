/** The folder in OPFS that holds the database, as the page sees it while no worker has it open. */
export const POOL_NAME = 'memora';

const FOLDER = `.${POOL_NAME}`;
const ATTEMPTS = 50;

/** Whether the site's data was cleared under the open database. */
export async function areFilesGone(): Promise<boolean> {
  try {
    await (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER);
    return false;
  } catch (error) {
    return (error as Error).name === 'NotFoundError';
  }
}

/** An ended worker lets go of its files a moment later. */
export async function deleteFiles(): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS && !(await areFilesGone()); attempt++) {
    const root = await navigator.storage.getDirectory();
    await root
      .removeEntry(FOLDER, { recursive: true })
      .catch(() => new Promise((resolve) => setTimeout(resolve, 100)));
  }
}
