// A terrain and a stock mesh with the very same triangles, so that any of Babylon's passes can be checked by comparison.
import { add, material as graph, merge, wire } from "./graphs.js";

const side = 41;
/** How far the user's graph lifts the ground, which the stock mesh is moved by. */
const lift = 1.5;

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
    return graph(
        scene,
        worldPosition,
        wire(new BABYLON.LightBlock("lights"), { worldPosition, worldNormal, view }).diffuseOutput,
    );
}

function defaultGraph(scene) {
    const { worldPosition, normal } = new CLIPMAPS.ClipmapTerrainBlock("terrain");
    const view = new BABYLON.InputBlock("view").setAsSystemValue(BABYLON.NodeMaterialSystemValues.View).output;
    return graph(
        scene,
        worldPosition,
        wire(new BABYLON.LightBlock("lights"), { worldPosition, worldNormal: normal, view }).diffuseOutput,
    );
}

const standard = (scene) =>
    Object.assign(new BABYLON.StandardMaterial("standard", scene), { specularColor: BABYLON.Color3.Black() });
const pbr = (scene) => Object.assign(new BABYLON.PBRMaterial("pbr", scene), { metallic: 0, roughness: 0.9 });

const materials = {
    "the terrain block": [defaultGraph, standard],
    "a displacing graph": [usersGraph, standard],
    "a StandardMaterial": [standard, standard],
    "a PBRMaterial": [pbr, pbr],
};

/** Gives what `observe(stage, mesh, terrain)` returns for the terrain, then for the stock mesh (with no `terrain`). */
export async function observeTwinsAsync(kind, stageOptions, observe) {
    const results = [];
    for (const isTerrain of [true, false]) {
        const stage = await kit.stageAsync({ width: 96, ...stageOptions });
        const { scene } = stage;
        const north = scene.useRightHandedSystem ? -1 : 1;
        const material = materials[kind][isTerrain ? 0 : 1](scene);
        const points = Array.from({ length: side * side }, (_, at) => {
            const [x, z] = [(at % side) - 20, 20 - Math.floor(at / side)];
            return [x, heightAt(x, z), north * z];
        });
        stage.look([14, 16, -18 * north], [-2, 0, 0]);
        Object.assign(stage.camera, { minZ: 1, maxZ: 100 });
        stage.sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.45, 0.1), scene);
        let mesh, terrain;
        if (isTerrain) {
            const heights = CLIPMAPS.CreateHeightsFromArray(
                points.map(([, y]) => y),
                { width: side, height: side, spacing: 1 },
            );
            terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 127, material });
            Object.assign(terrain, { focus: BABYLON.Vector3.Zero(), cullingMargin: lift });
            await terrain.whenSettledAsync();
            [mesh] = terrain.meshes;
        } else {
            const cells = points.flatMap((_, at) => (at % side < side - 1 && at >= side ? [at] : []));
            const triangles = cells.flatMap((at) => [
                [at, at + 1, at + 1 - side],
                [at, at + 1 - side, at - side],
            ]);
            const indices = triangles.flatMap((corners) => (north > 0 ? corners : corners.reverse()));
            const data = Object.assign(new BABYLON.VertexData(), { positions: points.flat(), indices, normals: [] });
            BABYLON.VertexData.ComputeNormals(data.positions, indices, data.normals);
            mesh = Object.assign(new BABYLON.Mesh("stock", scene), { material, receiveShadows: true });
            data.applyToMesh(mesh);
            mesh.position.y = kind === "a displacing graph" ? lift : 0;
        }
        /** A frame, once the shaders of every pass are there. Some are only asked for by drawing. */
        stage.steadyAsync = async () => {
            for (let round = 0; round < 4; round++) {
                await scene.whenReadyAsync(true);
                stage.render();
                await kit.pauseAsync(10);
            }
            return stage.capture();
        };
        results.push(await observe(stage, mesh, terrain));
    }
    return results;
}

/** The share of values that differ by more than `tolerance`. */
export const shareDiffering = ([a, b], tolerance) =>
    a.filter((value, at) => !(Math.abs(value - b[at]) <= tolerance)).length / a.length;
