import { goTo, openApp, press } from '../../bench/chat-tab';
import { expect, expectEngine, test } from '../support/fixtures';

// A software adapter is slow, but it runs the same shaders as a real one.
test('the settings time the judge on WASM and WebGPU, find that they agree, and keep the faster', async ({
  home,
}) => {
  const { browser, page } = await openApp(home, [
    '--enable-unsafe-webgpu',
    '--use-webgpu-adapter=swiftshader',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost',
  ]);
  try {
    await expectEngine(home, 'tab');
    await goTo(page, 'Settings');
    const row = page.getByRole('region', { name: 'Speed' }).locator('.setting', {
      hasText: 'Judge model',
    });
    await press(row, 'Time it');
    await expect(row).toContainText('is used', { timeout: 200_000 });

    const [, wasm, webgpu, used] =
      /WASM ([\d.]+) ms, WebGPU ([\d.]+) ms\. Their results agree\. (\w+) is used/.exec(
        await row.innerText(),
      ) ?? [];
    expect(used, await row.innerText()).toBe(Number(webgpu) < Number(wasm) ? 'WebGPU' : 'WASM');
  } finally {
    await browser.close();
  }
});
