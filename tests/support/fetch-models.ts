import { Home } from '../../bench/home';
import { readConfig } from '../../bridge/config';
import { hasFile } from '../../bridge/hub/downloads';
import { DEFAULT_EMBEDDER, JUDGE, specOf } from '../../src/lib/shared/catalog';

/** Has the product download its models before the tests, so that no test's time-out covers that. */
export default async function fetchModels() {
  const { models } = readConfig({ MEMORA_MODELS: process.env.MEMORA_MODELS });
  const specs = [DEFAULT_EMBEDDER, JUDGE].map((id) => specOf(id)!);
  if (specs.every((spec) => spec.files.every((file) => hasFile(models, spec, file)))) return;

  console.log(`Downloading the models (316 MB) to ${models}`);
  const home = await Home.create();
  try {
    await (await home.agent()).settle();
  } finally {
    await home.remove();
  }
}
