/** Lets waiting messages in. The engine is one thread, so long work must stop now and then. */
export function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
