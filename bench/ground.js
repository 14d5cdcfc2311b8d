// Height queries and picks, beside Babylon's own ground of the same 1,024² cells.
import v8 from "node:v8";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapTerrain, CreateHeightsFromArray, CreateSourceFromTiles } from "../dist/index.js";

const cells = 1024;
const side = cells + 1;
const hills = (x, z) => 30 * Math.sin(x / 70) * Math.cos(z / 50) + 2 * Math.sin(x / 3.1 + z / 4.7);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

let seed = 1;
const between = (low, high) => low + ((seed = (seed * 16807) % 2147483647) / 2147483647) * (high - low);

function time(work) {
    const start = performance.now();
    work();
    return performance.now() - start;
}

/** Median milliseconds of each job, run in turns. */
function race(jobs, rounds) {
    const times = Array.from({ length: rounds }, () => jobs.map(time));
    return jobs.map((_, at) => median(times.map((round) => round[at])));
}

function createStockGround(engine) {
    const ground = CreateGround("stock", { width: cells, height: cells, subdivisions: cells }, new Scene(engine));
    const positions = ground.getVerticesData("position");
    for (let at = 0; at < positions.length; at += 3) {
        positions[at + 1] = hills(positions[at], positions[at + 2]);
    }
    ground.setVerticesData("position", positions);
    return ground;
}

async function createTerrainsAsync(engine) {
    const data = new Float32Array(side ** 2).map((_, at) =>
        hills((at % side) - cells / 2, cells / 2 - Math.floor(at / side)),
    );
    const tile = ({ x, z, size }) =>
        new Float32Array(size ** 2).map((_, at) => hills(x + (at % size), z + Math.floor(at / size)));
    const size = { width: side, height: side };
    const sources = [CreateHeightsFromArray(data, size), CreateSourceFromTiles(tile, size)];
    const terrains = sources.map((heights) => new ClipmapTerrain("terrain", new Scene(engine), { heights }));
    await terrains[1].retain(Vector3.Zero(), cells).whenReadyAsync();
    return terrains;
}

/** Each ground gets a loop of its own, as it has in a program that uses only one. */
function queryLoop(ground, points, name) {
    const body = `let sum = 0; // ${name}
        for (let at = 0; at < points.length; at += 2) sum += ground.getHeightAtCoordinates(points[at], points[at + 1]);
        return sum;`;
    return new Function("ground", "points", body).bind(null, ground, points);
}

/** The least growth of the heap in several runs; a run with a collection in it shrinks the heap, and is left out. */
function allocatedBytes(job) {
    const growths = Array.from({ length: 30 }, () => {
        const before = v8.getHeapStatistics().used_heap_size;
        job();
        return v8.getHeapStatistics().used_heap_size - before;
    });
    return Math.min(...growths.filter((growth) => growth >= 0));
}

function measureQueries(stock, terrains) {
    const count = 20_000;
    const rows = [];
    // Nearby points keep the stock ground's 200 MB of planes out of the comparison.
    for (const [where, reach] of Object.entries({ anywhere: cells / 2 - 1, nearby: 8 })) {
        const points = new Float64Array(2 * count).map(() => between(-reach, reach));
        const jobs = [stock, ...terrains].map((ground, at) => queryLoop(ground, points, where + at));
        const [theirs, ...ours] = race(jobs, 101);
        rows.push({ name: `GroundMesh height, ${where}`, value: (1e6 * theirs) / count, unit: "ns" });
        ["an array", "tiles"].forEach((kind, at) => {
            const name = `Height from ${kind}, ${where}`;
            rows.push({
                name: `${name}, speed against GroundMesh`,
                value: theirs / ours[at],
                unit: "×",
                target: "≥ 1",
            });
            rows.push({
                name: `${name}, allocated`,
                value: Math.round(allocatedBytes(jobs[at + 1]) / count),
                unit: "B",
                target: "0",
            });
        });
    }
    return rows;
}

function measurePicks(stock, [terrain]) {
    const rays = Array.from({ length: 200 }, () => {
        const [from, to] = [60, 0].map((y) => new Vector3(between(-400, 400), y, between(-400, 400)));
        return new Ray(from, to.subtract(from).normalize());
    });
    const pickAll = () => rays.forEach((ray) => terrain.getScene().pickWithRay(ray));
    const first = time(pickAll) / rays.length;
    let turn = 0;
    const pickStock = () => {
        const ray = rays[turn++];
        // The two split their cells along different diagonals.
        const gap = Math.abs(stock.getScene().pickWithRay(ray).distance - terrain.pickWithRay(ray).distance);
        if (!(gap < 2)) {
            throw new Error(`The two picks are ${gap} apart.`);
        }
    };
    const [theirs, ours] = race([pickStock, pickAll], 15);
    return [
        { name: "Pick on the stock ground", value: theirs, unit: "ms" },
        { name: "First picks on the terrain, speed against it", value: theirs / first, unit: "×", target: "≥ 100" },
        { name: "Later picks, speed against it", value: (theirs * rays.length) / ours, unit: "×", target: "≥ 100" },
    ];
}

async function measureBrushAsync([terrain]) {
    await terrain.whenSettledAsync();
    const dab = () => terrain.edits.raise({ x: between(-99, 99), z: between(-99, 99), radius: 16 }, 0.1);
    return [{ name: "Raise a brush of radius 16 cells, at all levels", value: race([dab], 101)[0], unit: "ms" }];
}

export default async function () {
    const engine = new NullEngine();
    const [stock, terrains] = [createStockGround(engine), await createTerrainsAsync(engine)];
    const rows = [
        ...measureQueries(stock, terrains),
        ...measurePicks(stock, terrains),
        ...(await measureBrushAsync(terrains)),
    ];
    engine.dispose();
    return rows;
}
