import { expect, test } from "@jest/globals";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import {
    ClipmapPlanet,
    CreateHeightsFromFunction,
    CreatePlanetHeightsFromFunction,
    TerrainScatter,
} from "../../../src/index.js";
import { displace, terrainOf } from "../../support/ground.js";
import { nullScene } from "../../support/nullScene.js";

const hills = () => terrainOf(CreateHeightsFromFunction((x, z) => 6 * Math.sin(x / 9) * Math.cos(z / 11)));
const at = (terrain, focus) => Object.assign(terrain, { focus });

function corner() {
    const heights = CreatePlanetHeightsFromFunction((x, y) => 5 * Math.sin(x / 20 + y / 30), {
        radius: 2e4,
        spacing: 2,
    });
    const planet = new ClipmapPlanet("planet", nullScene(), { heights, gridSize: 15 });
    return at(planet, planet.lonLatToWorld(45, 35.26));
}

/** The count, and then means that move if any instance does. */
function digest(instances, center) {
    const sums = [0, 0, 0, 0];
    for (const { position, rotationQuaternion, scale } of instances) {
        const { x, y, z } = position.subtract(center);
        const turned = new Vector3(1, 2, 3).applyRotationQuaternion(rotationQuaternion);
        [x * scale, y + z, turned.x * Math.sign(z), turned.y + turned.z].forEach((term, at) => (sums[at] += term));
    }
    return [instances.length, ...sums.map((sum) => sum / instances.length)];
}

// Games keep houses and roads among their trees. These figures are from version 0.1.0, and must never change.
test.each([
    ["the defaults", () => at(hills(), Vector3.Zero()), { density: 0.05 }, [738, 2.83619, 0.35573, 0.00358, 1.99294]],
    [
        "rules",
        () => at(displace(hills()), new Vector3(-70, 0, 31)),
        { density: 0.3, range: 90, seed: 1, slope: [5, 40], height: [-3, 4], lean: 0.6 },
        [128, 8.09846, -28.63605, -0.38172, 2.01198],
    ],
    [
        "a long range, far out",
        () => at(hills(), new Vector3(1e7, 0, -4e6)),
        { density: 0.005, range: 2000, seed: 7, clumping: 0.5 },
        [6906, 6.51003, 20.83805, 0.03681, 1.97376],
    ],
    [
        "the most that it held",
        () => at(hills(), new Vector3(9, 0, 9)),
        { density: 15.9, range: 100, seed: 2.5, scale: [1, 3] },
        [54728, 3.72923, 1.67644, 0.0001, 1.98821],
    ],
    [
        "a planet's corner",
        corner,
        { density: 0.05, range: 150, seed: 3, slope: [0, 14] },
        [393, 5.00427, -1.21401, -0.00734, 0.30975],
    ],
])("a seed keeps its arrangement, with %s", async (_, create, rules, recorded) => {
    const terrain = create();
    const scatter = new TerrainScatter("trees", terrain, { mesh: CreateBox("tree", {}, terrain.getScene()), ...rules });
    await scatter.whenSettledAsync();
    const found = digest(scatter.getInstances(terrain.focus, (rules.range ?? 200) / 3), terrain.focus);
    expect(found).toEqual(recorded.map((each) => expect.closeTo(each, 4)));
});
