/** Where nobody watches, as in a log, a line now and then is enough. */
const LOG_MS = 2_000;

/** Shows the progress of `work` on stderr. */
export async function withProgress<T>(
  verb: string,
  work: (onProgress: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  let shownAt = 0;
  try {
    return await work((done, total) => {
      const line = `${verb}: ${done} of ${total}`;
      if (stderr.isTTY) stderr.write(`\r${line}`);
      else if (done < total && Date.now() - shownAt > LOG_MS) {
        stderr.write(`${line}\n`);
        shownAt = Date.now();
      }
    });
  } finally {
    if (stderr.isTTY) stderr.write('\r\x1b[K');
  }
}
