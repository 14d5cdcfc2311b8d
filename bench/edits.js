// What undo, holes, splines and saving cost as edits grow, each beside a small case.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapTerrain, CreateHeightsFromFunction } from "../dist/index.js";

function medianTime(work) {
    const times = Array.from({ length: 101 }, (_, round) => {
        const start = performance.now();
        work(round);
        return performance.now() - start;
    });
    return times.sort((a, b) => a - b)[50];
}

function timeUndo({ edits }, dabs) {
    edits.beginStroke();
    for (let dab = 0; dab < dabs; dab++) {
        edits.raise({ x: 0, z: 0, radius: 32 }, 0.01);
    }
    edits.endStroke();
    return medianTime(() => edits.undo() && edits.redo());
}

function timeHole(terrain, holes) {
    const cut = (hole) => terrain.edits.cutHole({ x: 40 * (hole % 100), z: 40 * Math.floor(hole / 100), radius: 0 });
    for (let hole = 0; hole < holes; hole++) {
        cut(hole);
    }
    return medianTime((round) => (cut(holes + round), terrain.getScene().render()));
}

function timeRoad(terrain, roads) {
    const pointsOf = (row, bend = 0) =>
        Array.from({ length: 12 }, (_, at) => ({
            x: 60 * at - 360,
            y: at % 3,
            z: 100 * row + 20 * Math.sin(1.7 * at) + (at === 6 ? bend : 0),
        }));
    const [road] = Array.from({ length: roads }, (_, row) =>
        terrain.edits.addSpline({ points: pointsOf(row), width: 8 }),
    );
    terrain.getScene().render();
    return medianTime((round) => (road.update({ points: pointsOf(0, round % 9) }), terrain.getScene().render()));
}

async function measureSaveAsync({ edits }) {
    for (let hill = 0; hill < 21; hill++) {
        edits.raise({ x: 2100 * hill, z: 0, radius: 1000 }, 50);
    }
    const [before, start] = [process.memoryUsage.rss(), performance.now()];
    let [bytes, most] = [0, before];
    for await (const chunk of edits.saveAsStream()) {
        bytes += chunk.length;
        most = Math.max(most, process.memoryUsage.rss());
    }
    return [
        { name: "Saving 21 hills of radius 1,000 cells", value: (performance.now() - start) / 1000, unit: "s" },
        { name: "Their file", value: bytes / 1e6, unit: "MB" },
        { name: "More memory while it streams", value: (most - before) / 1e6, unit: "MB" },
    ];
}

export default async function () {
    const engine = new NullEngine();
    const createAsync = async () => {
        const scene = new Scene(engine);
        new FreeCamera("camera", new Vector3(0, 10, 0), scene);
        const terrain = new ClipmapTerrain("terrain", scene, { heights: CreateHeightsFromFunction(() => 0) });
        await terrain.whenSettledAsync();
        return terrain;
    };
    const rows = [];
    for (const [name, time] of [
        ["Undoing a stroke of 10,000 dabs on one spot, against one of 100", timeUndo],
        ["A hole and a frame among 10,000 holes, against 100", timeHole],
    ]) {
        const value = time(await createAsync(), 10_000) / time(await createAsync(), 100);
        rows.push({ name, value, unit: "×", target: "≤ 2" });
    }
    const [few, many] = [timeRoad(await createAsync(), 10), timeRoad(await createAsync(), 1000)];
    rows.push({
        name: "Moving a road's point and a frame among 1,000 roads, against 10",
        value: many / few,
        unit: "×",
        target: "≤ 2",
    });
    rows.push(...(await measureSaveAsync(await createAsync())));
    engine.dispose();
    return rows;
}
