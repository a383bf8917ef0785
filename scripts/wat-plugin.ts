import type { Plugin } from 'vite';
import loadWabt from 'wabt';

/** Compiles an imported `.wat` file, and exports its bytes. */
export function wat(): Plugin {
  return {
    name: 'wat',
    async transform(source, id) {
      if (!id.endsWith('.wat')) return;
      const module = (await loadWabt()).parseWat(id, source, { simd: true });
      module.validate();
      return {
        code: `export default new Uint8Array([${module.toBinary({}).buffer.join()}]);`,
        map: null,
      };
    },
  };
}
