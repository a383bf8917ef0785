import adapter from '@sveltejs/adapter-static';

/** @type {import('@sveltejs/kit').Config} */
export default {
  // Kit's generated root uses syntax that this Svelte deprecates.
  compilerOptions: { warningFilter: ({ filename }) => !filename?.includes('.svelte-kit') },
  kit: {
    adapter: adapter({ pages: 'dist/app', fallback: 'index.html' }),
    // The headless browser must not get one: it always runs what its hub serves.
    serviceWorker: { register: false },
    version: { name: process.env.MEMORA_BUILD_ID },
  },
};
