import type { Source } from "../../source.js";

/** The samples that edits were saved over: their width and height, and their spacing along x and z. */
export type SavedGrid = readonly number[];

export const gridsOf = ({ width, height, spacing, spacingAliases }: Source): SavedGrid[] =>
    spacingAliases.map(({ x, z }) => [width, height, spacing.x * x, spacing.z * z]);

export const gridOf = (source: Source): SavedGrid => gridsOf(source)[0];
