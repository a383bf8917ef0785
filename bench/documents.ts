/** How storing a document grows with its size, and how long searches wait meanwhile. */
import { Home } from './home';

const SIZES = [250_000, 500_000, 1_000_000];

const SHAPES: Record<string, [start: string, unit: (n: number) => string]> = {
  prose: ['', (n) => `## Part ${n}\n\n${`Worker ${n} retries its uploads twice. `.repeat(20)}\n\n`],
  table: [
    '| Job | Owner | Notes |\n|-|-|-|\n',
    (n) => `| job ${n} | team ${n % 7} | ${'runs nightly, '.repeat(7)} |\n`,
  ],
};

for (const [shape, [start, unit]] of Object.entries(SHAPES)) {
  for (const size of SIZES) {
    let content = start;
    for (let n = 0; content.length < size; n++) content += unit(n);
    const home = await Home.create();
    try {
      const [writer, reader] = [await home.agent(), await home.agent()];
      await writer.call('memory_create', { content: 'Sessions live in Postgres.' });
      await writer.settle();

      const began = performance.now();
      let took = 0;
      const storing = writer
        .call('memory_store_document', { content, document_key: shape })
        .finally(() => (took = performance.now() - began));
      const waits: number[] = [];
      while (took === 0) {
        const asked = performance.now();
        await reader.call('memory_hybrid_search', { query: 'where do sessions live?' });
        waits.push(performance.now() - asked);
      }
      waits.sort((a, b) => a - b);
      console.log(
        `${shape}, ${size / 1000} kB: ${(await storing).fragment_count} fragments in ${(took / 1000).toFixed(1)} s; ` +
          `${waits.length} searches meanwhile, median ${waits[waits.length >> 1]!.toFixed(0)} ms, worst ${waits.at(-1)!.toFixed(0)} ms`,
      );
    } finally {
      await home.remove();
    }
  }
}
