import { appSync } from './sync';
import { appMemory } from './detail';
import { appDocument } from './document';
import { appGraph } from './graph';
import { appList, appOverview } from './list';
import { appStatistics } from './statistics';
import { appTimeline } from './timeline';

/** What the app's views read. Agents never see these. */
export const APP_OPERATIONS = [
  appList,
  appOverview,
  appMemory,
  appDocument,
  appGraph,
  appTimeline,
  appStatistics,
  appSync,
] as const;
