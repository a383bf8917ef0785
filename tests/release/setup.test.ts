import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { Home } from '../../bench/home';
import { User } from '../support/user';

test('set-up turns the release’s installation into a new one, and removes either', async () => {
  const home = await Home.create();
  onTestFinished(() => home.remove());
  const user = new User(home);
  const clients = ['claude', 'codex', 'cursor'];
  const setUpOld = async () => {
    const entry = join(process.env.MEMORA_RELEASE!, 'dist/bridge/memora.js');
    const ran = await user.run([process.execPath, entry, 'setup', '--no-models', ...clients]);
    expect(ran.code, ran.stderr).toBe(0);
  };
  const read = (path: string, text: string) =>
    path.endsWith('.json') ? JSON.parse(text) : path.endsWith('.toml') ? parse(text) : text;
  const files = () =>
    Object.fromEntries(
      readdirSync(user.dir, { recursive: true, encoding: 'utf8' })
        .filter((path) => /\.(json|toml|md)$/.test(path))
        .map((path) => [path, read(path, user.read(path)!)]),
    );

  await user.setup(clients);
  const fresh = files();
  await user.setup([...clients, '--remove']);
  const removed = files();
  expect(JSON.stringify(removed)).not.toContain('memora');

  await setUpOld();
  expect(files()).not.toEqual(fresh);
  await user.setup(clients);
  expect(files()).toEqual(fresh);
  await user.setup([...clients, '--remove']);
  await setUpOld();
  await user.setup([...clients, '--remove']);
  expect(files()).toEqual(removed);
});
