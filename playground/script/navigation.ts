// Babylon's navigation plugin with Recast beside it, which it would otherwise download from a CDN.
import * as core from "@recast-navigation/core";
import * as generators from "@recast-navigation/generators";

export { CreateNavigationPluginAsync } from "@babylonjs/addons/navigation/factory/factory.single-thread.js";
export const Recast = { ...core, ...generators };
