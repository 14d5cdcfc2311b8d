import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { ClipmapManager, TerrainScatter } from "../../src/index.js";

/** The instances that a scatter's first view shows, as the GPU has them, in an order that depends on nothing else. */
export function heldBy(scatter) {
    const held = scatter.holdings.first.flatMap(({ field: { tree, pool, layout } }) =>
        tree.shown.flatMap((patch) =>
            Array.from({ length: patch.count }, (_, at) => {
                const slot = pool.slotOf(patch, at);
                const [place, turn] = [pool.instances.places, pool.instances.turns].map((all) => [
                    ...all.subarray(4 * slot, 4 * slot + 4),
                ]);
                const [x, y] = [0, 1].map((axis) => {
                    const [unit, from] = [layout.unit[axis], patch.area.min[axis]];
                    return unit * (place[axis] + 2 ** 24 * Math.round((from / unit - place[axis]) / 2 ** 24));
                });
                const cell = [x, y].map((each, axis) => Math.floor(each / layout.placer.side[axis]));
                return {
                    id: `${layout.placer.lattice.stamp}:${cell},${pool.instances.indices[slot]}`,
                    x,
                    y,
                    place,
                    turn,
                };
            }),
        ),
    );
    return held.sort((a, b) => a.x - b.x || a.y - b.y);
}

export const heldIds = (scatter) => heldBy(scatter).map(({ id }) => id);

/** A scatter of boxes, with no limit to the time that a frame may spend on it. */
export function boxesOn(terrain, options = {}, name = "trees") {
    const scene = terrain.getScene();
    terrain.focus ??= Vector3.Zero();
    ClipmapManager.Get(scene).budget = { milliseconds: Infinity, bytes: Infinity };
    return new TerrainScatter(name, terrain, {
        mesh: CreateBox("box", {}, scene),
        density: 0.1,
        range: 40,
        ...options,
    });
}

/** Draws a frame with no meshes in it. */
export function frame(scatter) {
    scatter.getScene().meshes.forEach((mesh) => (mesh.isVisible = false));
    scatter.getScene().render();
    return scatter;
}
