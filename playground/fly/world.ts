import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { ClipmapTerrain, CreateDetailedHeights, type IClipmapSource } from "babylon-clipmaps";
import type { IDaylight } from "../shared/daylight.js";
import { suitNoise } from "../shared/heights.js";
import { findViewpointAsync } from "../shared/viewpoint.js";
import type { ISite, landscapes } from "../showcase/landscapes.js";
import type { IQuality } from "../showcase/quality.js";
import { addSceneryAsync, exposeForScenery } from "../showcase/scenery.js";
import { fitUnitlessAsync } from "./fitUnitless.js";

export type Look = keyof typeof landscapes | "plain";

const noiseSite: ISite = { lowest: 50, highest: 2350, water: 120 };
/** Among the trees by a lake, facing the highest mountain around. */
const noiseView = { position: [5640, 175, -17945], rotation: [-0.02, 0.16, 0] };
/** Real ground that stays below this is shown as desert at first. */
const alpineSummit = 3000;

/** One source of heights, and the terrain that shows it, which is made anew for each look and quality. */
export class World {
    public terrain: ClipmapTerrain | null = null;
    /** Whether the heights have no units, and so were scaled. */
    public isFitted = false;

    private readonly heights: IClipmapSource;
    private site: ISite | undefined;

    public constructor(
        private readonly data: IClipmapSource,
        private readonly camera: FreeCamera,
        private readonly daylight: IDaylight,
    ) {
        // Down to about a metre.
        const levels = Math.min(Math.max(Math.round(Math.log2(data.spacing.x)), 0), 6);
        this.heights = CreateDetailedHeights(data, { levels });
        if (data.width === Infinity) {
            this.site = noiseSite;
            camera.position.fromArray(noiseView.position);
            camera.rotation.fromArray(noiseView.rotation);
        }
    }

    /** Gives the look that it has shown: `wanted`, or else one that suits the ground. */
    public async showAsync(wanted: Look | undefined, quality: IQuality): Promise<Look> {
        const { camera, data, daylight, heights } = this;
        const { gridSize, normalDetail } = quality;
        const isNoise = data.width === Infinity;
        // Endless ground reaches as far as the camera sees, by which the haze has hidden it.
        const levels = isNoise ? Math.floor(Math.log2(camera.maxZ / gridSize / heights.spacing.x)) + 2 : undefined;
        this.terrain?.dispose();
        const terrain = new ClipmapTerrain("terrain", camera.getScene(), { heights, gridSize, normalDetail, levels });
        this.terrain = terrain;
        if (isNoise) {
            (terrain.material as NodeMaterial).onBuildObservable.addOnce(suitNoise);
        }
        terrain.meshes[0].isVisible = false;
        this.isFitted = await fitUnitlessAsync(terrain, data);
        this.site ??= await findViewpointAsync(camera, terrain, heights);
        const look = wanted ?? (isNoise || this.site.highest > alpineSummit ? "alpine" : "desert");
        exposeForScenery(daylight, look !== "plain");
        if (look !== "plain") {
            await addSceneryAsync(terrain, look, this.site, daylight, quality);
        }
        terrain.meshes[0].isVisible = true;
        return look;
    }

    public dispose(): void {
        [this.terrain, this.heights, this.data].forEach((each) => each?.dispose());
    }
}
