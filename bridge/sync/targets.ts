/** Endpoints as the command line names them, with credentials from the environment. */
import { join } from 'node:path';
import { invalid } from '../../src/lib/shared/errors';
import type { Target } from '../../src/lib/shared/sync';
import { checkTarget, DEFAULT_REGION } from '../../src/lib/protocol/sync/setup';
import { readIfThere } from '../files';

/** Where `memora sync deploy` keeps the token that it gave the Worker. */
export const tokenFile = (home: string): string => join(home, 'worker-token');

/** Without a home the token may stay empty, for a recovery secret to fetch. */
export function workerTarget(url: string, home?: string, env = process.env): Target {
  const token = env.MEMORA_SYNC_TOKEN || (home && readIfThere(tokenFile(home))) || '';
  const target = checkTarget({ kind: 'worker', url, token });
  if (token || !home) return target;
  throw invalid(
    'MEMORA_SYNC_TOKEN',
    'must be set to the Worker’s SYNC_TOKEN secret. `memora sync deploy` makes a Worker and needs no token.',
  );
}

export function bucketTarget(given: string, env = process.env): Target {
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || '';
  const server =
    env.AWS_ENDPOINT_URL_S3 ||
    env.AWS_ENDPOINT_URL ||
    `https://s3.${region || DEFAULT_REGION}.amazonaws.com`;
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!accessKeyId || !secretAccessKey)
    throw invalid('--s3', 'needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the environment.');
  return checkTarget({
    kind: 's3',
    url: given.replace(/^s3:\/\//, () => `${server.replace(/\/$/, '')}/`),
    region,
    accessKeyId,
    secretAccessKey,
    sessionToken: env.AWS_SESSION_TOKEN || undefined,
  });
}
