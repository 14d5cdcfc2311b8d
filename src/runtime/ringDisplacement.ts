import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { IDisplacementCode } from "../shaders/displacement.js";
import { displacementNames, ringCode } from "../shaders/ringDisplacement.js";
import type { IRingNames } from "../shaders/rings.js";
import type { HoleTexture } from "./holeTexture.js";
import type { DisplacedMesh } from "./passes/displacedMesh.js";
import type { IDisplacement } from "./passes/displacement.js";
import type { IShape } from "./shape.js";
import type { TextureClipmap } from "./textureClipmap.js";

interface IRings {
    readonly heights: TextureClipmap;
    readonly maps: ReadonlyMap<string, TextureClipmap>;
    readonly shape?: IShape;
    forEachFace(draw: () => void): void;
    bind(effect: Effect, names: IRingNames): void;
}

/** The clipmap that a terrain's overlays are merged into. */
export interface IOverlayMap {
    /** Called before each frame. Says whether there is anything to draw. */
    update(): boolean;
    bind(effect: Effect): void;
}

/** A terrain's rings, holes, imagery and overlays, as the pass adapter sees them. */
export class RingDisplacement implements IDisplacement {
    /** Whether a tile has failed under finer ones, for which the terrain block has a shader of its own. */
    public hasGap = false;
    public overlays: IOverlayMap | undefined;
    public hasOverlays = false;

    public readonly forEachPart?: (draw: () => void) => void;

    private hasImagery = false;
    private readonly keys: string[];

    public constructor(
        private readonly mesh: DisplacedMesh,
        private readonly rings: IRings,
        public readonly holes: HoleTexture,
    ) {
        mesh._displacement = this;
        this.keys = Array.from({ length: 8 }, (_, parts) => `${rings.shape ? "planet" : "rings"}${parts}`);
        this.forEachPart = rings.shape && ((draw) => rings.forEachFace(draw));
    }

    public get key(): string {
        // Asked for in every frame, so not joined.
        return this.keys[+this.holes.hasHoles + 2 * +this.hasImagery + 4 * +this.hasOverlays];
    }

    /** Called before each frame. */
    public update(hasGap: boolean): void {
        const { key } = this;
        this.holes.update();
        this.hasImagery = this.rings.maps.get("imagery")?.source.kind === "imagery";
        this.hasOverlays = !!this.overlays?.update();
        if (this.key !== key || this.hasGap !== hasGap) {
            this.hasGap = hasGap;
            this.mesh.markShadersAsDirty();
        }
    }

    public code(isWgsl: boolean, isLit: boolean): IDisplacementCode {
        const has = {
            normals: isLit,
            imagery: isLit && this.hasImagery,
            overlays: isLit && this.hasOverlays,
            holes: this.holes.hasHoles,
        };
        return ringCode(isWgsl, has, this.rings.shape?.code.substitutes);
    }

    public bind(effect: Effect): void {
        const { rings } = this;
        rings.bind(effect, displacementNames.rings);
        rings.heights._bind(effect, displacementNames.heights);
        rings.maps.get("imagery")?._bind(effect, displacementNames.imagery);
        this.bindPixels(effect);
    }

    /** What a graph's pixels read without a block for it. */
    public bindPixels(effect: Effect): void {
        this.holes.bind(effect);
        this.overlays?.bind(effect);
    }
}
