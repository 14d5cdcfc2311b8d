import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { check } from "../../../core/checks.js";
import type { IScatterLook } from "../look.js";
import type { IPart } from "../parts.js";
import { coverLook } from "./cover.js";
import { createFogLook } from "./fog.js";
import { isGraph } from "./materialKind.js";
import { createTintLook } from "./tint.js";
import { completeWind, WindLook, type IScatterWind } from "./wind.js";

/** How a scatter's instances move, and differ in colour. */
export interface IScatterLookOptions {
    /** Sways the instances and their shadows. None by default. */
    wind?: boolean | Partial<IScatterWind>;
    /** How much lighter or darker, and warmer or cooler, an instance may be, from 0 to 1. 0.15 by default. */
    variation?: number;
}

const hasGraph = ({ material }: IPart): boolean => isGraph(material);

/** The looks of a scatter's meshes, and of its impostor. */
export class ScatterLooks {
    public readonly wind: IScatterWind | null;
    /** How far the wind that was first given may move a vertex. */
    public readonly reach: number;
    public readonly ofMesh: IScatterLook[];
    public readonly ofCard: IScatterLook[];

    /** @param parts those of the finest level */
    public constructor(ground: Mesh, parts: readonly IPart[], { wind, variation = 0.15 }: IScatterLookOptions) {
        check(
            Number.isFinite(variation) && variation >= 0 && variation <= 1,
            "variation",
            "a number from 0 to 1",
            variation,
        );
        this.wind = completeWind(wind);
        const height = Math.max(...parts.map(heightOf));
        this.reach = 1.5 * (this.wind?.strength ?? 0) * height;
        const moved = this.wind ? [new WindLook(ground.getScene(), this.wind, height)] : [];
        const tinted = (amount: () => number): IScatterLook[] => (variation > 0 ? [createTintLook(amount)] : []);
        const fog = createFogLook(ground);
        this.ofMesh = [...moved, ...tinted(() => variation), fog, coverLook];
        // A graph is not tinted, so neither is its impostor.
        this.ofCard = [...moved, ...tinted(() => (parts.every(hasGraph) ? 0 : variation)), fog];
    }
}

/** A part that lies flat counts as a little taller. */
function heightOf({ vertexData: { positions }, radius }: IPart): number {
    let height = 0.1 * radius;
    for (let at = 1; at < positions!.length; at += 3) {
        height = Math.max(height, positions![at]);
    }
    return height;
}
