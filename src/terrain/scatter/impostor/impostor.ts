import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { check, toError } from "../../../core/checks.js";
import { measureHull, type ITriangles } from "../../../core/impostor/hull.js";
import type { ICrown } from "../../../core/scatter/canopy.js";
import { ClipmapManager } from "../../../runtime/clipmapManager.js";
import { hasDevice } from "../../../runtime/gpuTexture.js";
import type { IDisplacementCode } from "../../../shaders/displacement.js";
import { impostorIndex, impostorStateLength } from "../../../shaders/impostor/state.js";
import { importAsync } from "../../../sources/async.js";
import type { IScatterLook } from "../look.js";
import type { IPart } from "../parts.js";
import type { Baker } from "./baker.js";

export interface IImpostorOptions {
    /** The height of each of the 64 views in texels: 32, 64, 128 or 256. The default is 128, which takes 5.6 MB. */
    size?: number;
}

const sizes = [32, 64, 128, 256];
const toWorld = new Matrix();

/** A card that stands in for a model. The code that bakes and draws it is loaded when the first one is made. */
export class Impostor implements IScatterLook {
    public readonly key = "Impostor";
    public readonly vertexData = Object.assign(new VertexData(), {
        positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
        normals: [0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0],
        indices: [0, 1, 2, 0, 2, 3],
    });
    /** The height of a texel of a side view, at size 1. */
    public readonly texelSize: number;

    private readonly state = new Float32Array(4 * impostorStateLength);
    private loaded: typeof import("./baker.js") | null = null;
    private baker: Baker | null = null;
    private isLoading: boolean;

    public constructor(
        name: string,
        private readonly scene: Scene,
        parts: readonly IPart[],
        { size = 128 }: IImpostorOptions,
    ) {
        check(sizes.includes(size), "impostor.size", "32, 64, 128 or 256", size);
        const hull = measureHull(parts.map(({ vertexData }) => vertexData as ITriangles));
        const { center, radius, halfHeight, reach, waist, steepness, lead, depth } = hull;
        this.texelSize = (2 * reach) / size;
        this.state.set([...center, scene.useRightHandedSystem ? -1 : 1], 4 * impostorIndex.center);
        this.state.set([radius, halfHeight, reach, size], 4 * impostorIndex.hull);
        this.state.set([waist, steepness, lead, depth], 4 * impostorIndex.card);
        const report = (thrown: unknown): void => ClipmapManager.Get(scene)._report(toError(thrown));
        this.isLoading = hasDevice(scene.getEngine());
        if (this.isLoading) {
            importAsync(() => import("./baker.js"))
                .then((loaded) => {
                    this.loaded = loaded;
                    this.baker = this.isLoading
                        ? new loaded.Baker(name, scene, parts, hull, size, this.state, report)
                        : null;
                })
                .catch((thrown) => this.isLoading && report(thrown))
                .finally(() => (this.isLoading = false));
        }
    }

    /** `null` until the first bake. A later one may replace it. */
    public get material(): Material | null {
        return this.baker?.material ?? null;
    }

    /** Whether it can be drawn. */
    public get isReady(): boolean {
        return !!this.crown;
    }

    /** Whether a bake is to be waited for. */
    public get isBusy(): boolean {
        return this.baker?.isBusy ?? this.isLoading;
    }

    public get bytes(): number {
        return this.baker?.texture.bytes ?? 0;
    }

    /** The model's mean albedo from above, in sRGB, and the area that it covers at size 1. Each bake gives a new one. */
    public get crown(): ICrown | null {
        return this.baker?.crown ?? null;
    }

    /** Called before each frame. */
    public update(): void {
        this.baker?.update();
    }

    public restore(): void {
        this.baker?.restore();
    }

    public code(isWgsl: boolean, isLit: boolean): IDisplacementCode {
        return this.loaded?.cardCode(isWgsl, isLit) ?? { uniforms: [], samplers: [], vertex: { declarations: "" } };
    }

    public bind(effect: Effect): void {
        if (this.baker) {
            findEye(this.scene, this.state, 4 * impostorIndex.pass);
            effect.setFloatArray4(this.loaded!.impostorNames.state, this.state);
            effect.setTexture(this.loaded!.impostorNames.atlas, this.baker.texture.texture);
        }
    }

    public dispose(): void {
        this.isLoading = false;
        this.baker?.dispose();
        this.baker = null;
    }
}

/** The point that the present pass looks from, be it a camera's, a mirror's or a light's. If its rays are parallel, the way there. */
function findEye(scene: Scene, values: Float32Array, at: number): void {
    const { m } = scene.getViewMatrix().invertToRef(toWorld);
    const projection = scene.getProjectionMatrix().m;
    const { x, y, z } = scene.floatingOriginOffset;
    const isParallel = projection[11] === 0;
    const back = Math.sign(projection[10]) * (scene.getEngine().useReverseDepthBuffer ? 1 : -1);
    values[at] = isParallel ? back * m[8] : m[12] - x;
    values[at + 1] = isParallel ? back * m[9] : m[13] - y;
    values[at + 2] = isParallel ? back * m[10] : m[14] - z;
    values[at + 3] = +!isParallel;
}
