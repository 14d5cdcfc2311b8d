import { show } from "../../../core/checks.js";
import type { IVectorFeature } from "../vectorOptions.js";

/** What messages call a feature, such as `feature 3 (id 17, "Rim Trail")`. */
export function featureName({ index, id, properties, layer }: Partial<IVectorFeature>): string {
    const name = properties?.name ?? properties?.NAME ?? properties?.Name;
    const facts = [
        id !== undefined && id !== null && `id ${show(id)}`,
        typeof name === "string" && show(name.slice(0, 60)),
        layer !== undefined && `in layer ${show(layer)}`,
    ].filter(Boolean);
    return `feature ${index}${facts.length ? ` (${facts.join(", ")})` : ""}`;
}
