// Layers for tests.
import { terrainMaterial, wire, merge, split } from "./graphs.js";

/** A square image whose pixel (x, y), counted from the top left, is `color(x, y)`. */
export function bitmap(side, color) {
    const data = new Uint8ClampedArray(4 * side * side);
    for (let at = 0; at < side * side; at++) {
        data.set([...color(at % side, Math.floor(at / side)), 255], 4 * at);
    }
    return { width: side, height: side, data };
}

/** A terrain's material that shows what `show` makes of the layer blocks' outputs. */
export function layerMaterial(scene, show, blendInputs = {}) {
    return terrainMaterial(scene, "the terrain block", ({ worldPosition, normal: worldNormal }) => {
        const { layers, weights } = wire(new CLIPMAPS.TerrainLayerWeightsBlock("weights"), {
            worldPosition,
            worldNormal,
        });
        const inputs = { worldPosition, worldNormal, layers, weights, ...blendInputs };
        return show(wire(new CLIPMAPS.TerrainLayerBlendBlock("blend"), inputs));
    });
}

export const layerShades = {
    albedo: ({ albedo, roughness }) => merge({ xyzIn: albedo, w: roughness }).xyzw,
    normal: ({ normal }) => merge({ xyzIn: split({ xyzw: normal }).xyzOut, w: 1 }).xyzw,
};

/** Layers of one colour each, whose red is their index over 32. */
export const numberedLayers = (rules) =>
    rules.map((rule, index) => ({
        name: `layer ${index}`,
        albedo: new BABYLON.Color3(index / 32, 0.5, 0.5),
        variation: 0,
        ...rule,
    }));

/** Gives a terrain layers whose green follows rules and paint, and if asked, scatters boxes on one of them. */
export async function dressAsync(terrain, { hasScatter, cacheSize }) {
    const rules = [{}, { slope: [25, 90], slopeBlend: 30 }, { height: [3, Infinity], heightBlend: 20 }, {}];
    const layers = numberedLayers(rules).map((layer, index) => ({
        ...layer,
        albedo: new BABYLON.Color3(0.5, index / 3, 0),
    }));
    await CLIPMAPS.TerrainLayers.CreateAsync(terrain, { layers, textureSize: 4, stackSize: 64, cacheSize });
    terrain.edits.paint({ x: 25, z: 10, radius: 30 }, "layer 3");
    if (hasScatter) {
        const mesh = BABYLON.CreateBox("box", {}, terrain.getScene());
        const scatter = new CLIPMAPS.TerrainScatter("boxes", terrain, {
            mesh,
            layer: "layer 3",
            density: 0.02,
            range: 60,
        });
        mesh.dispose();
        await scatter.whenSettledAsync();
    }
}
