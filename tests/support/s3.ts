/** The S3 server that `scripts/with-s3.sh` starts. */
import { AwsClient } from 'aws4fetch';
import { randomSecret } from '../../src/lib/protocol/handshake';

export const S3_SERVER = process.env.MEMORA_TEST_S3;
export const NO_S3 =
  'Skipping the tests on a real S3 server. `scripts/with-s3.sh npm test` runs them too.';

const credentials = {
  accessKeyId: 'memora-tests',
  secretAccessKey: 'memora-tests-secret',
  region: 'us-east-1',
};
const client = new AwsClient({ ...credentials, service: 's3' });

/** A prefix of its own in the tests' bucket. */
export async function newBucket() {
  const bucket = `${S3_SERVER}/memora-tests`;
  const prefix = randomSecret().slice(0, 12);
  await client.fetch(bucket, { method: 'PUT' });
  return {
    target: { kind: 's3' as const, url: `${bucket}/${prefix}`, ...credentials },
    env: {
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      AWS_SESSION_TOKEN: '',
      AWS_REGION: '',
      AWS_DEFAULT_REGION: '',
    },
    /** Every key and object, as the bucket's owner sees them. */
    async dump() {
      const listing = await (await client.fetch(`${bucket}?list-type=2&prefix=${prefix}`)).text();
      const objects = [...listing.matchAll(/<Key>(.*?)<\/Key>/g)].map(async ([, key]) =>
        Buffer.from(await (await client.fetch(`${bucket}/${key}`)).arrayBuffer()),
      );
      return [Buffer.from(listing), ...(await Promise.all(objects))];
    },
  };
}
