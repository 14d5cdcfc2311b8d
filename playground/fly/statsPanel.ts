import { ClipmapManager, type ClipmapTerrain } from "babylon-clipmaps";

/** Writes the terrain's live figures into `panel`. */
export function showStats(panel: HTMLElement, terrain: ClipmapTerrain): void {
    const scene = terrain.getScene();
    const { stats } = terrain;
    const { x, y, z } = scene.activeCamera!.position;
    const ground = terrain.getHeightAtCoordinates(x, z);
    const rows = {
        frame: `${scene.getEngine().getFps().toFixed(0)} fps`,
        streaming: `${ClipmapManager.Get(scene).stats.milliseconds.toFixed(2)} ms`,
        uploaded: `${(stats.uploadedBytes / 1e3).toFixed(1)} kB`,
        "GPU memory": `${(stats.gpuBytes / 1e6).toFixed(1)} MB`,
        "tiles due": stats.pendingTiles,
        rings: stats.rings,
        triangles: stats.triangles.toLocaleString("en"),
        position: `${(x / 1e3).toFixed(1)}, ${(z / 1e3).toFixed(1)} km`,
        altitude: ground === null ? "off the map" : `${(y - ground).toFixed(0)} m`,
    };
    panel.textContent = Object.entries(rows)
        .map(([name, value]) => name.padEnd(11) + String(value).padStart(15))
        .join("\n");
}
