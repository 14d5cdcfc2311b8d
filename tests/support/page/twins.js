// A terrain and a stock mesh with the very same triangles, so that any of Babylon's passes can be checked by comparison.
import { add, material as graph, merge, scale, split, wire } from "./graphs.js";

const side = 41;
/** How far the user's graph lifts the ground, which the stock mesh is moved by. */
const lift = 1.5;

const hole = { x: 2, z: 0, radius: 3.2 };

/** A ridge that runs north to south, west of the middle, over gentle bumps. */
const heightAt = (x, z) => 9 * Math.exp(-((x + 12) ** 2) / 12) + 0.8 * Math.sin(x / 3) * Math.cos(z / 4);

/** A graph of the small blocks that displaces the ground, lit by the scene's lights. */
function usersGraph(scene) {
    const { position } = new CLIPMAPS.ClipmapRingBlock("ring");
    const flat = wire(new CLIPMAPS.ClipmapRingPositionBlock("flat"), { position });
    const { value } = wire(new CLIPMAPS.ClipmapTextureBlock("height"), { uv: flat.uv });
    const raised = wire(new CLIPMAPS.ClipmapRingPositionBlock("raised"), { position, height: value }).worldPosition;
    const worldPosition = add(raised, merge({ y: lift }).xyzw);
    const view = new BABYLON.InputBlock("view").setAsSystemValue(BABYLON.NodeMaterialSystemValues.View).output;
    const worldNormal = wire(new CLIPMAPS.ClipmapTextureBlock("normal map"), { worldPosition }).normal;
    const { diffuseOutput } = wire(new BABYLON.LightBlock("lights"), { worldPosition, worldNormal, view });
    // Parsed with no language, so every pass would ask for a compiler on WebGPU. That request would fail any test.
    return BABYLON.NodeMaterial.Parse(graph(scene, worldPosition, diffuseOutput).serialize(), scene);
}

/** A PBR graph that lifts the ground by a texture, and makes the hole by discarding pixels. */
function discardingGraph(scene) {
    const terrain = new CLIPMAPS.ClipmapTerrainBlock("terrain");
    const lifts = wire(new BABYLON.TextureBlock("lifts"), { uv: terrain.uv });
    lifts.texture = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array(4).fill(255), 1, 1, scene);
    const worldPosition = add(terrain.worldPosition, merge({ y: scale(lifts.r, lift) }).xyzw);
    const { x, z } = split({ xyzw: worldPosition });
    const floor = Object.assign(new BABYLON.TrigonometryBlock("cell"), {
        operation: BABYLON.TrigonometryBlockOperations.Floor,
    });
    const left = wire(floor, { input: merge({ x, y: z }).xy }).output;
    const away = wire(new BABYLON.DistanceBlock("away"), { left, right: [hole.x - 0.5, hole.z - 0.5] }).output;
    const discard = wire(new BABYLON.DiscardBlock("cut"), { value: away, cutoff: hole.radius });
    const inputs = { worldPosition, worldNormal: terrain.normal, metallic: 0, roughness: 1 };
    return graph(scene, worldPosition, wire(new BABYLON.PBRMetallicRoughnessBlock("pbr"), inputs).lighting, [discard]);
}

const standard = (scene) =>
    Object.assign(new BABYLON.StandardMaterial("standard", scene), { specularColor: BABYLON.Color3.Black() });
const pbr = (scene) => Object.assign(new BABYLON.PBRMaterial("pbr", scene), { metallic: 0, roughness: 0.9 });

const materials = {
    "the default material": () => null,
    "a displacing graph": usersGraph,
    "a discarding graph": discardingGraph,
    "a StandardMaterial": standard,
    "a PBRMaterial": pbr,
    "a scatter": standard,
};

/** The ground's points, from its north-west corner. */
const pointsOf = (north) =>
    Array.from({ length: side * side }, (_, at) => {
        const [x, z] = [(at % side) - 20, 20 - Math.floor(at / side)];
        return [x, heightAt(x, z), north * z];
    });

async function createDisplacedAsync(kind, scene, north) {
    const values = pointsOf(north).map(([, y]) => y);
    const heights = CLIPMAPS.CreateHeightsFromArray(values, { width: side, height: side, spacing: 1 });
    const material = materials[kind](scene);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 63, material });
    Object.assign(terrain, { focus: BABYLON.Vector3.Zero(), cullingMargin: lift });
    if (kind !== "a discarding graph") {
        terrain.edits.cutHole(hole);
    }
    await terrain.whenSettledAsync();
    if (kind !== "a scatter") {
        return { terrain, mesh: terrain.meshes[0] };
    }
    const box = Object.assign(BABYLON.CreateBox("box", { size: 3, height: 8 }, scene), { material });
    const scatter = new CLIPMAPS.TerrainScatter("boxes", terrain, {
        variation: 0,
        mesh: box,
        density: 0.04,
        range: 200,
        clumping: 0,
    });
    box.dispose();
    terrain.meshes[0].isVisible = false;
    await scatter.whenSettledAsync();
    return { terrain, mesh: scatter.meshes[0], instances: scatter.getInstances() };
}

function createStock(kind, scene, north, instances) {
    const material = (kind === "a PBRMaterial" ? pbr : standard)(scene);
    if (kind === "the default material") {
        // Its grass.
        material.diffuseColor.set(0.33, 0.41, 0.22);
    }
    if (instances) {
        const boxes = instances.map(({ position, rotationQuaternion, scale }) => {
            const box = Object.assign(BABYLON.CreateBox("box", { size: 3, height: 8 }, scene), { material });
            return Object.assign(box, { position, rotationQuaternion, scaling: BABYLON.Vector3.One().scale(scale) });
        });
        return Object.assign(BABYLON.Mesh.MergeMeshes(boxes), { receiveShadows: true });
    }
    const points = pointsOf(north);
    const cells = points.flatMap((_, at) => (at % side < side - 1 && at >= side ? [at] : []));
    const indicesOf = (cells) =>
        cells
            .flatMap((at) => [
                [at, at + 1, at + 1 - side],
                [at, at + 1 - side, at - side],
            ])
            .flatMap((corners) => (north > 0 ? corners : corners.reverse()));
    const isGround = (at) =>
        Math.hypot(points[at][0] + 0.5 - hole.x, points[at][2] + 0.5 * north - hole.z) > hole.radius;
    const indices = indicesOf(cells.filter(isGround));
    const data = Object.assign(new BABYLON.VertexData(), { positions: points.flat(), indices, normals: [] });
    BABYLON.VertexData.ComputeNormals(data.positions, indicesOf(cells), data.normals);
    const mesh = Object.assign(new BABYLON.Mesh("stock", scene), { material, receiveShadows: true });
    data.applyToMesh(mesh);
    mesh.position.y = kind.endsWith("graph") ? lift : 0;
    return mesh;
}

/** Gives what `observe(stage, mesh, terrain)` returns for the terrain, with a hole, or the scatter; then for the stock mesh. */
export async function observeTwinsAsync(kind, stageOptions, observe) {
    const results = [];
    let instances;
    for (const isDisplaced of [true, false]) {
        const stage = await kit.stageAsync({ width: 64, ...stageOptions });
        const { scene } = stage;
        const north = scene.useRightHandedSystem ? -1 : 1;
        stage.look([14, 16, -18 * north], [-2, 0, 0]);
        Object.assign(stage.camera, { minZ: 1, maxZ: 100 });
        stage.sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.45, 0.1), scene);
        const made = isDisplaced
            ? await createDisplacedAsync(kind, scene, north)
            : { mesh: createStock(kind, scene, north, instances) };
        instances = made.instances;
        /** A frame, once the shaders of every pass are there. Some are only asked for by drawing. */
        stage.steadyAsync = async () => {
            for (let round = 0; round < 2; round++) {
                for (let tries = 0; !scene.isReady(true); tries++) {
                    if (tries > 2000) {
                        throw new Error("The scene never became ready.");
                    }
                    await kit.pauseAsync(5);
                }
                stage.render();
            }
            return stage.capture();
        };
        /** A texture's values, as numbers. */
        stage.readAsync = async (texture) => {
            const values = await texture.readPixels();
            return values instanceof Uint16Array ? Array.from(values, BABYLON.FromHalfFloat) : [...values];
        };
        results.push(await observe(stage, made.mesh, made.terrain));
    }
    return results;
}

/** The share of values that differ by more than `tolerance`. */
export const shareDiffering = ([a, b], tolerance) =>
    a.filter((value, at) => !(Math.abs(value - b[at]) <= tolerance)).length / a.length;

/** The names in `tolerances` whose values show nothing, or differ between the twins in over `share` of their places. */
export const mismatches = ([ours, stock], tolerances, share = 0.005) =>
    Object.entries(tolerances)
        .map(([name, tolerance]) => ({
            name,
            varies: ours[name].some((value, at) => at >= 4 && value !== ours[name][at - 4]),
            differing: shareDiffering([ours[name], stock[name]], tolerance),
        }))
        .filter(({ varies, differing }) => !varies || differing > share);
