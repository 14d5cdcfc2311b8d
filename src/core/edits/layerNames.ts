/**
 * A height is what lies under it × (1 − "replaced") + "offsets". The share of a paint is in the same way the share under
 * it × (1 − "repainted") + its own layer. "holes" is 1 for each cell that is a hole.
 */
export type EditLayer = "offsets" | "replaced" | "holes" | "repainted" | `paint ${string}`;

/** What an edit changes. A layer is a part of one of the first three. */
export type EditSubject = "heights" | "holes" | "paint" | "instances";

export const paintOf = (name: string): EditLayer => `paint ${name}`;
export const isPaint = (layer: unknown): layer is EditLayer => typeof layer === "string" && layer.startsWith("paint ");
export const subjectOf = (layer: EditLayer): EditSubject =>
    layer === "holes" ? "holes" : layer === "offsets" || layer === "replaced" ? "heights" : "paint";
