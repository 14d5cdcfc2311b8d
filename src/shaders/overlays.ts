import { stackNames } from "./stackState.js";

const prefix = "clipmapOverlays";

/** The names under which a shader knows the one clipmap that a terrain's overlays are merged into. */
export const overlayNames = { ...stackNames(prefix), prefix, opacity: `${prefix}Shown`, define: "CLIPMAP_OVERLAYS" };
