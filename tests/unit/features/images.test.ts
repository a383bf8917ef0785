import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withFiles } from '../../../bridge/file-access';
import { OPERATIONS } from '../../../src/lib/api';
import { GIF, JPEG, PNG, WEBP } from '../../support/images';
import { createReplica, sqlite } from '../../support/replica';

/** A replica behind the relay's file access, in a scratch folder. */
function setUp() {
  const replica = createReplica();
  const dir = mkdtempSync(join(tmpdir(), 'memora-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const relay = async (tool: string, given: object): Promise<any> => {
    const { files } = OPERATIONS.find(({ name }) => name === `memory_${tool}`)!;
    const run = async (args: unknown) => ({ result: await replica.call(tool, args) });
    return Object.values(await withFiles(files, given, run, dir))[0];
  };
  const upload = (bytes: Buffer | string, args = {}) => {
    writeFileSync(join(dir, 'shot.png'), bytes);
    return relay('upload_image', { file_path: 'shot.png', memory_id: 1, ...args });
  };
  return { ...replica, dir, relay, upload };
}

const bytesOf = (base64: string) => Buffer.from(base64, 'base64');

describe('images', () => {
  test('the content gives the type, and only include_images loads the bytes', async () => {
    const { add, call, upload } = setUp();
    await add('The login page');
    for (const [type, data] of Object.entries({ png: PNG, gif: GIF, webp: WEBP, jpeg: JPEG })) {
      expect(await upload(bytesOf(data), { caption: type })).toMatchObject({
        content_type: `image/${type}`,
        size_bytes: bytesOf(data).length,
      });
    }
    const images = async (args = {}) =>
      (await call('get', { memory_id: 1, ...args })).memory.metadata.images;
    expect(await images()).toEqual(['png', 'gif', 'webp', 'jpeg'].map((caption) => ({ caption })));
    expect(JSON.stringify(await call('list'))).not.toContain(PNG);
    await upload(bytesOf(PNG), { image_index: 1 });
    expect((await images({ include_images: true }))[1].data_uri).toBe(
      `data:image/png;base64,${PNG}`,
    );
  });

  test('what is not a whole image in a regular file is refused', async () => {
    const { add, upload, relay, store } = setUp();
    await add('The login page');
    const junk = Buffer.from('not an image at all, but long enough');
    for (const bytes of [
      '',
      junk,
      '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>',
      ...[PNG, GIF, WEBP, JPEG].flatMap((data) => [
        bytesOf(data).subarray(0, -9),
        Buffer.concat([bytesOf(data).subarray(0, 8), junk]),
      ]),
    ]) {
      expect((await upload(bytes)).error).toBe('invalid_image');
    }
    expect((await upload(Buffer.alloc(10 * 2 ** 20 + 1))).message).toContain('over 10 MB');
    expect((await relay('upload_image', { file_path: '.', memory_id: 1 })).error).toBe(
      'invalid_path',
    );
    expect((await relay('upload_image', { file_path: 'no.png', memory_id: 1 })).error).toBe(
      'file_not_found',
    );
    expect(store.attachments.of(store.present.byNumber(1)!.uid)).toEqual([]);
  });

  test('an image refills another replica, is saved as a new file, and goes with a purge', async () => {
    const first = setUp();
    await first.add('The login page');
    const large = Buffer.concat([bytesOf(PNG), Buffer.alloc(50_000)]);
    const { src } = (await first.upload(large)).image;
    const { store, relay, dir, call, handle } = setUp();
    store.log.receive([...first.store.log.batchesAfter({})]);

    expect((await relay('get_attachment', { src })).message).toContain('output_path: is required');
    const { path } = await relay('get_attachment', { src, output_path: 'out/a.png' });
    expect(path).toBe(join(dir, 'out/a.png'));
    expect(readFileSync(path).equals(large)).toBe(true);
    expect((await relay('get_attachment', { src, output_path: path })).error).toBe('file_exists');

    const holdsImage = () =>
      Buffer.from(sqlite.capi.sqlite3_js_db_export(handle)).includes(PNG.slice(0, 40));
    expect(holdsImage()).toBe(true);
    await call('purge', { memory_id: 1 }, { caller: 'person' });
    expect((await relay('get_attachment', { src })).error).toBe('not_found');
    expect(holdsImage()).toBe(false);
  });

  test('data URIs become attachments once, and a broken one is reported and kept', async () => {
    const { add, call, store } = setUp();
    const others = [{ src: 'https://example.org/a.png' }, { src: 'data:image/png;base64,AAAA' }];
    const images = [{ src: `data:image/gif;base64,${GIF}`, caption: 'dot' }, ...others];
    await add('Old note', { metadata: { images } });
    const counts = {
      migrated_memories: 1,
      migrated_images: 1,
      errors: [{ memory_id: 1, image_index: 2 }],
    };
    expect(await call('migrate_images', { dry_run: true })).toMatchObject(counts);
    expect(await call('migrate_images')).toMatchObject(counts);
    expect((await call('migrate_images')).migrated_images).toBe(0);
    const { uid, metadata } = store.present.byNumber(1)!;
    const [{ src, data }] = store.attachments.of(uid);
    expect([data, metadata.images]).toEqual([GIF, [{ src, caption: 'dot' }, ...others]]);
  });
});

describe('the exported graph', () => {
  test('shows memories and links, with text as text', async () => {
    const { add, call, relay, dir } = setUp();
    await add('Forms strip <script>alert("x")</script> from names', { tags: ['<b>'] });
    await add('Deploys run on Fridays');
    await add('Deploys run on Mondays');
    await call('link', { from_id: 1, to_id: 2 });
    await add('Hidden', { project: 'other' });
    const path = join(dir, 'memora-graph.html');
    expect(await relay('export_graph', {})).toEqual({ nodes: 3, edges: 2, tags: 1, path });
    const html = readFileSync(path, 'utf8');
    expect(html).toContain('Forms strip &#60;script&#62;alert(&#34;x&#34;)');
    expect(html).not.toMatch(/<script|<b>|https?:|NaN|Hidden/);
    expect((await relay('export_graph', { min_score: 0.9 })).edges).toBe(1);
    expect(readFileSync(path, 'utf8')).not.toBe(html);
  });

  test('never replaces another file', async () => {
    const { relay, dir } = setUp();
    writeFileSync(join(dir, 'index.html'), '<!doctype html>mine');
    symlinkSync(join(dir, 'nowhere'), join(dir, 'link.html'));
    for (const output_path of ['index.html', 'link.html', '.'])
      expect((await relay('export_graph', { output_path })).error).toBe('file_exists');
    expect(readFileSync(join(dir, 'index.html'), 'utf8')).toBe('<!doctype html>mine');
  });
});
