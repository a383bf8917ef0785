// Loaded only when there is something to download. Bundling a dynamic import of a CommonJS package
// loses its named exports, which this file keeps.
export { EnvHttpProxyAgent, fetch } from 'undici';
