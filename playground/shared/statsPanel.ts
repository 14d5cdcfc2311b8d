import { ClipmapManager, type ClipmapGround } from "babylon-clipmaps";
import { element } from "./page.js";

/** Shows how far the ground has loaded, its live figures, and the camera's `place`. With no ground, the page is busy. */
export function showStats<T extends ClipmapGround>(
    ground: T | null,
    place: (ground: T) => Record<string, string>,
): void {
    const loading = element<HTMLProgressElement>("#loading");
    loading.hidden = !!ground?.isSettled;
    if (!ground) {
        loading.removeAttribute("value");
        return;
    }
    const scene = ground.getScene();
    const { stats } = ground;
    loading.value = stats.progress;
    const rows = {
        frame: `${scene.getEngine().getFps().toFixed(0)} fps`,
        streaming: `${ClipmapManager.Get(scene).stats.milliseconds.toFixed(2)} ms`,
        uploaded: `${(stats.uploadedBytes / 1e3).toFixed(1)} kB`,
        "GPU memory": `${(stats.gpuBytes / 1e6).toFixed(1)} MB`,
        "tiles due": stats.pendingTiles,
        rings: stats.rings,
        triangles: stats.triangles.toLocaleString("en"),
        ...place(ground),
    };
    element("#stats").textContent = Object.entries(rows)
        .map(([name, value]) => name.padEnd(11) + String(value).padStart(15))
        .join("\n");
}
