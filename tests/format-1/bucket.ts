/** An S3 bucket in memory, so that the names and framing of its objects are frozen with their content. */
export class Bucket {
  readonly objects = new Map<string, Buffer>();

  static parse(json: string) {
    const bucket = new Bucket();
    for (const [key, data] of Object.entries<string>(JSON.parse(json)))
      bucket.objects.set(key, Buffer.from(data, 'base64'));
    return bucket;
  }

  toJSON() {
    return Object.fromEntries(
      this.keys().map((key) => [key, this.objects.get(key)!.toString('base64')]),
    );
  }

  keys(prefix = '') {
    return [...this.objects.keys()].filter((key) => key.startsWith(prefix)).sort();
  }

  fetch = async (address, { method, headers, body }: any) => {
    const { pathname, searchParams: query } = new URL(address);
    if (query.has('list-type')) {
      const listed = this.keys(query.get('prefix')!)
        .filter((key) => key > (query.get('start-after') ?? ''))
        .map((key) => `<Contents><Key>${key}</Key></Contents>`);
      return new Response(`<ListBucketResult>${listed.join('')}</ListBucketResult>`);
    }
    const key = decodeURIComponent(pathname.split('/').slice(2).join('/'));
    const held = this.objects.get(key);
    if (method === 'GET') {
      const missing = '<Error><Code>NoSuchKey</Code></Error>';
      return new Response(held ?? missing, { status: held ? 200 : 404 });
    }
    if (held && headers['if-none-match']) return new Response('', { status: 412 });
    if (method === 'PUT') this.objects.set(key, Buffer.from(body));
    else this.objects.delete(key);
    return new Response('');
  };
}
