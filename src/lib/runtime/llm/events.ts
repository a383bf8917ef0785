import { createParser } from 'eventsource-parser';

/** Hands on the data of each server-sent event as it arrives. Gives the body if it held no event. */
export async function readEvents(
  { body }: Response,
  take: (data: string) => void,
): Promise<string> {
  let [whole, streamed] = ['', false];
  const parser = createParser({
    onEvent({ data }) {
      streamed = true;
      take(data);
    },
  });
  const write = (text: string): void => {
    if (!streamed) whole += text;
    parser.feed(text);
  };
  await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  // Some servers leave out the blank line that ends the last event.
  parser.feed('\n\n');
  return streamed ? '' : whole;
}
