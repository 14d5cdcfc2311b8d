import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkKeys } from "../../core/checkKeys.js";
import { check, checkFinite, checkInteger, isObject, toError } from "../../core/checks.js";
import type { CompleteRules } from "../../core/scatter/rules.js";
import { ClipmapManager } from "../../runtime/clipmapManager.js";
import type { IShape } from "../../runtime/shape.js";
import { Impostor, type IImpostorOptions } from "./impostor/impostor.js";
import { cardShareInShadowMap, LevelBands, type IDrawnBand } from "./levelBands.js";
import type { IScatterLook } from "./look.js";
import { ScatterLooks, type IScatterLookOptions } from "./looks/scatterLooks.js";
import { levelsOf, radiusOf, type IModelLevel, type IScatterLod } from "./model.js";
import { checkMaterial, isFit, materialOf, type IPart } from "./parts.js";
import type { ScatterHoldings } from "./scatterHoldings.js";
import { ScatterMesh } from "./scatterMesh.js";

/** What a scatter draws. */
export interface IScatterModelOptions extends IScatterLookOptions {
    /**
     * What to scatter, with all its children, as it is turned and scaled now. Its origin is put on the ground. Its
     * triangles are copied and its materials followed, so hide it or dispose it if you have no other use for it.
     */
    mesh: TransformNode;
    /**
     * Coarser meshes, nearest first. By default, those that `mesh` has itself: from `addLODLevel`, or children whose names
     * end in `_LOD0`, `_LOD1` and so on.
     */
    lods?: readonly IScatterLod[];
    /**
     * Whether the last level is a card, baked from `mesh`, and from what `distance`. By default it is where meshes would
     * take a million triangles, from ten times their height or twice the distance of the last of `lods`.
     */
    impostor?: boolean | (IImpostorOptions & { distance?: number });
    /**
     * The finest level of detail that casts shadows, and does so for the finer ones too. 0, the default, is `mesh`. In a
     * shadow map that is too coarse to tell, the impostor casts them all.
     */
    shadowLod?: number;
    /** Raises the mesh's origin above the ground, in the mesh's units. Below 0 it sinks a trunk into a slope. */
    lift?: number;
}

/** An instance with more vertices than this is worth the main thread's time to cull. */
const mostLightVertices = 32;

/** By default, an impostor takes the place of a mesh that has this many triangles, and whose far instances have this many. */
const [costlyMesh, costlyForest] = [32, 1e6];

/** A scatter's levels of detail, and the meshes that draw them. */
export class ScatterLevels {
    /** Those of the finest level. */
    public readonly parts: readonly IPart[];
    /** How far an instance of size 1 reaches from its foot, at any level. */
    public readonly radius: number;
    /** How far the largest instance reaches from its upright axis. */
    public readonly width: number;
    public readonly looks: ScatterLooks;
    /** The last level, if it is one. Made with the meshes. */
    public impostor: Impostor | null = null;

    private readonly levels: readonly IModelLevel[];
    private readonly impostorOptions: IImpostorOptions;
    /** Infinite with no impostor. */
    private readonly impostorDistance: number;
    private readonly largestScale: number;
    private readonly bands: LevelBands;
    /** For each level, finest first. */
    private readonly meshes: ScatterMesh[][] = [];

    public constructor(
        private readonly name: string,
        private readonly scene: Scene,
        { mesh, lods, lift = 0, impostor, shadowLod = 0, ...looks }: IScatterModelOptions,
        rules: CompleteRules,
        ground: Mesh,
    ) {
        checkFinite("lift", lift);
        const levels = levelsOf(mesh, scene, lift, lods);
        this.parts = levels[0].parts;
        this.looks = new ScatterLooks(ground, this.parts, looks);
        this.radius = radiusOf(levels.flatMap(({ parts }) => parts));
        this.width = rules.scale[1] * Math.max(...this.parts.map(({ width }) => width));
        this.levels = levels.filter(({ distance }) => distance < rules.range);
        this.impostorOptions = typeof impostor === "object" ? impostor : {};
        this.impostorDistance = findImpostorDistance(impostor, levels.at(-1)!, this.radius, rules);
        const hasImpostor = this.impostorDistance < Infinity;
        checkInteger("shadowLod", shadowLod, 0, levels.length - 1 + +(hasImpostor || !!impostor));
        const edges = [...this.levels.map(({ distance }) => distance), this.impostorDistance, Infinity];
        const bands = [...this.levels.map(isHeavy), ...(hasImpostor ? [false] : [])].map((isHeavy, level) => ({
            near: edges[level],
            far: edges[level + 1],
            isHeavy,
        }));
        this.largestScale = rules.scale[1];
        this.bands = new LevelBands(bands, Math.min(shadowLod, bands.length - 1), this.cardShare);
    }

    /** Instances that the last pass drew. */
    public get drawn(): number {
        return this.meshes.reduce((sum, [first]) => sum + (first?.drawn ?? 0), 0);
    }

    public createMeshes(holdings: ScatterHoldings, shape: IShape | undefined): ScatterMesh[] {
        const { name, scene, levels } = this;
        if (this.impostorDistance < Infinity) {
            this.impostor = new Impostor(`${name} impostor`, scene, this.parts, this.impostorOptions);
        }
        levels.forEach(({ parts }, level) => {
            const bandFor = (isShadow: boolean): IDrawnBand | null => this.bands.inPass(level, isShadow);
            this.meshes[level] = parts.map((part) => {
                const options = { vertexData: part.vertexData, looks: this.looksOf(part), bandFor, holdings, shape };
                return dress(new ScatterMesh(`${name} ${part.mesh.name}`, scene, options), part);
            });
        });
        const { impostor } = this;
        if (impostor) {
            const bandFor = (isShadow: boolean): IDrawnBand | null =>
                impostor.isReady ? this.bands.inPass(levels.length, isShadow) : null;
            const options = {
                vertexData: impostor.vertexData,
                looks: this.looksOf(impostor),
                bandFor,
                holdings,
                shape,
            };
            const { applyFog, renderingGroupId, layerMask } = this.parts[0].mesh;
            const card = new ScatterMesh(`${name} impostor`, scene, options);
            this.meshes.push([Object.assign(card, { applyFog, renderingGroupId, layerMask })]);
        }
        return this.meshes.flat();
    }

    /** Follows the materials of the user's meshes. Called before each frame. */
    public update(): void {
        const { impostor } = this;
        for (let level = 0; level < this.levels.length; level++) {
            const { parts } = this.levels[level];
            for (let index = 0; index < parts.length; index++) {
                const part = parts[index];
                const subMesh = part.mesh.isDisposed() ? undefined : part.mesh.subMeshes?.[part.index];
                const material = subMesh && materialOf(subMesh);
                // A graph that was refused may have been given its block since.
                if (material && (material === part.refused ? isFit(material) : material !== part.material)) {
                    this.takeMaterial(part, material);
                }
            }
        }
        if (impostor) {
            impostor.update();
            this.meshes[this.levels.length][0].material = impostor.material;
        }
    }

    private readonly cardShare = (): number => {
        const { impostor } = this;
        // Its shader for this map may be yet to come, or it may not be among the casters.
        const casts = impostor?.isReady && this.meshes[this.levels.length][0].hasCastInThisPass;
        return casts ? cardShareInShadowMap(this.scene, this.largestScale * impostor.texelSize) : 1;
    };

    private takeMaterial(part: IPart, material: IPart["material"]): void {
        try {
            part.material = checkMaterial(part.mesh, material);
            part.refused = undefined;
            this.levels.forEach(
                ({ parts }, level) => parts.includes(part) && dress(this.meshes[level][parts.indexOf(part)], part),
            );
        } catch (error) {
            part.refused = material;
            ClipmapManager.Get(this.scene)._report(toError(error));
        }
    }

    private looksOf(drawn: IPart | Impostor): IScatterLook[] {
        return drawn instanceof Impostor ? [drawn, ...this.looks.ofCard] : this.looks.ofMesh;
    }
}

const isHeavy = ({ parts }: IModelLevel): boolean =>
    parts.reduce((sum, { vertexData }) => sum + vertexData.positions!.length / 3, 0) > mostLightVertices;

function findImpostorDistance(
    option: IScatterModelOptions["impostor"],
    last: IModelLevel,
    radius: number,
    rules: CompleteRules,
): number {
    const isOptions = isObject(option);
    check(isOptions || typeof (option ?? true) === "boolean", "impostor", "true, false, or { distance, size }", option);
    if (isOptions) {
        checkKeys("impostor", option, ["distance", "size"]);
    }
    const { density, range, thinFrom, scale } = rules;
    const distance =
        (isOptions ? option.distance : undefined) ?? Math.max(5 * radius * (scale[0] + scale[1]), 2 * last.distance);
    check(
        !isOptions || (Number.isFinite(distance) && distance > last.distance),
        "impostor.distance",
        `a number above ${last.distance}`,
        distance,
    );
    const triangles = last.parts.reduce((sum, { vertexData }) => sum + vertexData.indices!.length / 3, 0);
    const beyond = Math.PI * density * (Math.min(range, 1.4 * thinFrom) ** 2 - distance ** 2);
    const isWanted = option ?? (triangles >= costlyMesh && triangles * beyond >= costlyForest);
    return isWanted && distance > 0 && distance < range ? distance : Infinity;
}

function dress(mesh: ScatterMesh, part: IPart): ScatterMesh {
    const { sideOrientation, hasVertexAlpha, useVertexColors, applyFog, renderingGroupId, layerMask } = part.mesh;
    const settings = mesh.material
        ? {}
        : { sideOrientation, hasVertexAlpha, useVertexColors, applyFog, renderingGroupId, layerMask };
    return Object.assign(mesh, { material: part.material }, settings);
}
