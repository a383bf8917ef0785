/** How to start this installation from a client that passes on no environment, not even a PATH. */
import { resolve } from 'node:path';
import { findBrowsers } from '../browser/find';
import type { Config } from '../config';
import { ENTRY } from '../installation';
import { NODE } from '../node-path';

export interface Launch {
  node: string;
  entry: string;
  env: Record<string, string>;
}

const PASSED_ON = ['MEMORA_PORT', 'MEMORA_IDLE_SECONDS', 'HF_ENDPOINT'];

/** Each set-up decides these anew. Other variables in an entry are the user's. */
export const MANAGED = ['MEMORA_HOME', 'MEMORA_MODELS', 'MEMORA_BROWSER', ...PASSED_ON];

export function launchOf(config: Config): Launch {
  // The defaults depend on variables such as XDG_DATA_HOME, so both folders are always named.
  const env: Launch['env'] = { MEMORA_HOME: config.home, MEMORA_MODELS: config.models };
  for (const name of PASSED_ON) if (process.env[name]) env[name] = process.env[name];
  const [browser] = findBrowsers(config);
  if (browser && (config.browser || findBrowsers(config, {}).length === 0))
    env.MEMORA_BROWSER = resolve(browser);
  return { node: NODE, entry: ENTRY, env };
}
