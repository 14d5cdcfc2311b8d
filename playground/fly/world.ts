import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { ClipmapTerrain, CreateDetailedHeights, type IClipmapSource } from "babylon-clipmaps";
import type { IDaylight } from "../shared/daylight.js";
import { horizon } from "../shared/flyCamera.js";
import { suitHeights, suitNoise, type FileOptions } from "../shared/heights.js";
import type { ISite, landscapes } from "../showcase/landscapes.js";
import type { IQuality } from "../showcase/quality.js";
import { addSceneryAsync, exposeForScenery } from "../showcase/scenery.js";
import { lakeRoad } from "./lakeRoad.js";
import { getPose, setPose, type Pose } from "./pose.js";
import { findProportionsAsync, type IProportions } from "./proportions.js";
import { findValleyViewAsync } from "./valleyView.js";

export type Look = keyof typeof landscapes | "plain";

/** What is found out about a source once, whatever look it is given. */
interface ISurvey {
    site: ISite;
    proportions: IProportions;
    home: Pose;
}

const noise: ISurvey = {
    site: { lowest: 50, highest: 2350, water: 120, road: lakeRoad },
    proportions: { outward: 1, upward: 1, note: "", cures: [] },
    // Over a road among the trees by a lake, facing the highest mountain around.
    home: [5690, 152, -17846, -0.03, 0.24],
};
/** Real ground that stays below this is shown as desert at first. */
const alpineSummit = 3000;
/** Seen whole, a map of this size shows little of its scenery, so it opens from within. */
const regionSide = [50_000, 400_000];

/** One source of heights, and the terrain that shows it, which is made anew for each look and quality. */
export class World {
    public terrain: ClipmapTerrain | null = null;
    public survey: ISurvey | undefined;
    public waterLevel: number | undefined;

    private readonly heights: IClipmapSource;

    /** @param start where the camera is put, if not at home */
    public constructor(
        private readonly data: IClipmapSource,
        private readonly options: FileOptions,
        private readonly camera: FreeCamera,
        private readonly daylight: IDaylight,
        private readonly start?: Pose,
    ) {
        // Down to about a metre.
        const levels = Math.min(Math.max(Math.round(Math.log2(data.spacing.x)), 0), 6);
        this.heights = CreateDetailedHeights(data, { levels });
    }

    /** Gives the look that it has shown: `wanted`, or else one that suits the ground. */
    public async showAsync(wanted: Look | undefined, quality: IQuality): Promise<Look> {
        const { camera, data, daylight, heights } = this;
        const { gridSize, normalDetail } = quality;
        const isNoise = data.width === Infinity;
        // Endless ground reaches as far as the camera sees, by which the haze has hidden it.
        const levels = isNoise ? Math.floor(Math.log2(horizon / gridSize / heights.spacing.x)) + 2 : undefined;
        this.terrain?.dispose();
        const terrain = new ClipmapTerrain("terrain", camera.getScene(), { heights, gridSize, normalDetail, levels });
        this.terrain = terrain;
        terrain.meshes[0].isVisible = false;
        if (!this.survey) {
            this.survey = isNoise ? noise : await this.surveyAsync(terrain);
            setPose(camera, this.start ?? this.survey.home);
        }
        const { site, proportions } = this.survey;
        scale(terrain, proportions);
        const material = terrain.material as NodeMaterial;
        const top = 1.1 * site.highest;
        const suit = isNoise ? suitNoise : proportions.note ? () => suitHeights(material, top, top) : null;
        // Its inputs are listed only once it is built.
        suit?.(material);
        material.onBuildObservable.addOnce(() => suit?.(material));

        const look = wanted ?? (isNoise || (!proportions.note && site.highest > alpineSummit) ? "alpine" : "desert");
        this.waterLevel = look === "alpine" ? site.water : undefined;
        exposeForScenery(daylight, look !== "plain");
        if (look !== "plain") {
            await addSceneryAsync(terrain, look, site, daylight, quality);
        }
        terrain.meshes[0].isVisible = true;
        return look;
    }

    public dispose(): void {
        [this.terrain, this.heights, this.data].forEach((each) => each?.dispose());
    }

    private async surveyAsync(terrain: ClipmapTerrain): Promise<ISurvey> {
        const bounds = await terrain.frameAsync(this.camera);
        const proportions = await findProportionsAsync(terrain, this.data, this.options, bounds);
        scale(terrain, proportions);
        await terrain.frameAsync(this.camera);
        const { x, z } = bounds.max.subtract(bounds.min);
        const isRegion = !proportions.note && Math.min(x, z) > regionSide[0] && Math.max(x, z) < regionSide[1];
        const home = isRegion ? await findValleyViewAsync(terrain, bounds) : getPose(this.camera);
        return { site: { lowest: bounds.min.y, highest: bounds.max.y }, proportions, home };
    }
}

function scale(terrain: ClipmapTerrain, { outward, upward }: IProportions): void {
    terrain.scaling.set(outward, upward, outward);
}
