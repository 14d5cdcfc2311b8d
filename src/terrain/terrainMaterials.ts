import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { check } from "../core/checks.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { takesPlugin } from "../runtime/passes/materialPlugin.js";
import { RingMesh } from "../runtime/ringMesh.js";
import { createTerrainMaterial, lit, paints, selfLit, type Sea, type Shade } from "./terrainGraph.js";

const debugViews = ["none", "wireframe", "levels", "morph"] as const;
export type TerrainDebugView = (typeof debugViews)[number];

type Look = keyof typeof paints | "wireframe" | "layers" | "layersUnderImagery";

export function checkMaterial(material: Material | null): void {
    const type = material && (material.getClassName?.() ?? material);
    const isSupported = !type || type === "NodeMaterial" || takesPlugin(String(type));
    check(
        isSupported,
        "material",
        "a NodeMaterial with the terrain's blocks, a StandardMaterial or a PBRMaterial",
        type,
    );
}

/** Such a graph would draw nothing, as the mesh's own positions are all 0. */
function reportIfUnfit(material: NodeMaterial, mesh: Mesh): void {
    const has = (names: RegExp): boolean => material.attachedBlocks.some((block) => names.test(block.getClassName()));
    if (RingMesh.Of(mesh)?.shape && has(/^ClipmapRing/)) {
        const message =
            `To draw a planet, "${material.name}" must take its position from a ClipmapTerrainBlock. ` +
            `Rings that are wired by hand would crack where the planet's faces meet.`;
        ClipmapManager.Get(material.getScene())._report(new Error(message));
    }
    if (!has(/^Clipmap(Terrain|RingPosition)Block$/)) {
        const message =
            `To draw a terrain, "${material.name}" must take its position from a ClipmapTerrainBlock or a ` +
            `ClipmapRingPositionBlock, but it has neither. Add one, and wire its worldPosition.`;
        ClipmapManager.Get(material.getScene())._report(new Error(message));
    }
}

/** Reports a graph that is unfit now, or after any later build, until the result is called. */
function watchFitness(material: NodeMaterial, mesh: Mesh): () => void {
    const report = (): void => reportIfUnfit(material, mesh);
    if (material.attachedBlocks.length > 0) {
        report();
    }
    const observers = [material.onBuildObservable.add(report), material.onBuildErrorObservable.add(report)];
    return () => observers.forEach((observer) => observer.remove());
}

/** Babylon frees only the shaders that a material has at its end, not those that a change of defines has replaced. */
function freeEffectsWith(material: NodeMaterial): void {
    const claims: Effect[] = [];
    material.onEffectCreatedObservable.add(({ effect, subMesh }) => {
        if (subMesh?.effect) {
            // While the new one compiles, the old one stays, and the new one is claimed again in each frame.
            claims.push(effect.isReady() ? subMesh.effect : effect);
        }
    });
    material.onDisposeObservable.addOnce(() => claims.forEach((effect) => effect.dispose()));
}

/** Decides what a terrain's mesh is drawn with, and owns the materials that the terrain makes for itself. */
export class TerrainMaterials {
    private readonly made = new Map<Look, NodeMaterial>();
    private view: TerrainDebugView = "none";
    private layers: ((hasImagery: boolean) => Shade) | null = null;
    private stopWatching: (() => void) | undefined;

    public constructor(
        private readonly mesh: Mesh,
        private hasImagery: boolean,
        private assigned: Material | null,
        private readonly ended: AbortSignal,
        private sea?: Sea,
    ) {
        this.apply();
    }

    public get defaultMaterial(): NodeMaterial {
        return this.own(this.defaultLook);
    }

    public get material(): Material {
        return this.assigned ?? this.defaultMaterial;
    }

    public set material(material: Material | null) {
        checkMaterial(material);
        this.assigned = material;
        this.apply();
    }

    public get debugView(): TerrainDebugView {
        return this.view;
    }

    public set debugView(view: TerrainDebugView) {
        check(debugViews.includes(view), "debugView", `one of ${debugViews.join(", ")}`, view);
        this.view = view;
        this.apply();
    }

    /** Makes the default material draw layers, or stop. The shade is handed in, so that only their users bundle it. */
    public useLayers(shade: ((hasImagery: boolean) => Shade) | null): void {
        this.layers = shade;
        this.remake("layers", "layersUnderImagery");
    }

    /** Makes the default material draw the map named "imagery", or stop. The settings that it has been given stay. */
    public useImagery(hasImagery: boolean): void {
        const before = this.made.get(this.defaultLook);
        this.hasImagery = hasImagery;
        if (before && !this.ended.aborted) {
            const after = this.defaultMaterial;
            for (const { name, value, visibleInInspector } of before.getInputBlocks()) {
                const block = visibleInInspector && (after.getBlockByName(name) as InputBlock | null);
                if (block) {
                    block.value = value;
                }
            }
            this.assigned = this.assigned === before ? null : this.assigned;
            this.apply();
        }
    }

    /** Has the default materials show a planet's sea from now on, where no imagery covers it. */
    public useSea(sea: Sea): void {
        if (!this.sea) {
            this.sea = sea;
            this.remake("ground", "imagery", "layers", "layersUnderImagery");
        }
    }

    /** A new copy of the default graph as it was before any edit. Not yet built. */
    public createDefault(): NodeMaterial {
        return this.create(this.defaultLook);
    }

    public dispose(): void {
        this.stopWatching?.();
        this.made.forEach((material) => material.dispose(true));
    }

    private get defaultLook(): Look {
        return (this.layers ? (["layers", "layersUnderImagery"] as const) : (["ground", "imagery"] as const))[
            +this.hasImagery
        ];
    }

    private remake(...looks: Look[]): void {
        const outdated = looks.map((look) => this.made.get(look));
        looks.forEach((look) => this.made.delete(look));
        this.assigned = outdated.includes(this.assigned as NodeMaterial) ? null : this.assigned;
        if (!this.ended.aborted) {
            this.apply();
        }
        outdated.forEach((material) => material?.dispose(true));
    }

    private apply(): void {
        const material = this.view === "none" ? this.material : this.own(this.view);
        this.stopWatching?.();
        if (material.getClassName() === "NodeMaterial") {
            this.stopWatching = watchFitness(material as NodeMaterial, this.mesh);
        }
        this.mesh.material = material;
    }

    private create(look: Look): NodeMaterial {
        const isDefault = look === this.defaultLook;
        const paint = paints[(look === "wireframe" ? "levels" : look) as keyof typeof paints];
        const shade = !isDefault ? selfLit(paint) : (this.layers?.(this.hasImagery) ?? lit(paint));
        const name = `${this.mesh.name} ${!isDefault ? look : this.layers ? "layers" : "material"}`;
        const material = createTerrainMaterial(name, this.mesh.getScene(), shade, isDefault ? this.sea : undefined);
        material.wireframe = look === "wireframe";
        return material;
    }

    private own(look: Look): NodeMaterial {
        let material = this.made.get(look);
        if (!material) {
            const { mesh } = this;
            material = this.create(look);
            freeEffectsWith(material);
            this.made.set(look, material);
            // On the mesh first, so that its blocks find the terrain's clipmaps in one build.
            const current = mesh.material;
            mesh.material = material;
            material.build();
            mesh.material = current;
        }
        return material;
    }
}
