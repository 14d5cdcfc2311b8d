import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { EditedHeights } from "../core/edits/editedHeights.js";
import { buildHoleTable } from "../core/edits/holeTable.js";
import { passIndex } from "../shaders/passes.js";
import { GpuTexture } from "./gpuTexture.js";
import type { TextureClipmap } from "./textureClipmap.js";

export const holeTextureName = "clipmapPassHoles";

/** A terrain's holes on the GPU. There is no texture until the first hole. */
export class HoleTexture {
    public hasHoles = false;

    private texture: GpuTexture | null = null;
    private version = 0;

    public constructor(
        private readonly mesh: Mesh,
        private readonly heights: TextureClipmap,
    ) {
        const observer = mesh.getEngine().onContextRestoredObservable.add(() => (this.version &&= -1));
        mesh.onDisposeObservable.add(() => {
            observer.remove(true);
            this.texture?.dispose();
        });
    }

    public get bytes(): number {
        return this.texture?.bytes ?? 0;
    }

    /** Called before each frame. */
    public update(): void {
        const { mesh } = this;
        const { holes, holesVersion } = this.heights.source as EditedHeights;
        if (holesVersion === this.version) {
            return;
        }
        this.version = holesVersion;
        const { size, slots } = buildHoleTable(holes);
        if (this.bytes !== slots.byteLength) {
            this.texture?.dispose();
            this.texture = new GpuTexture(`${mesh.name} holes`, mesh.getScene(), {
                size,
                format: "rgba32f",
                layers: 1,
            });
        }
        this.texture!.write(0, 0, 0, size, size, slots);
        this.hasHoles = holes.blocks.size > 0;
    }

    /** Also while there are no holes: the shader that looks for them stays in use until the next one has compiled. */
    public bind(effect: Effect, state: Float32Array): void {
        if (this.texture) {
            const { _frame: frame, _uniforms: uniforms } = this.heights;
            const offset = this.mesh.getScene().floatingOriginOffset;
            for (let axis = 0, at = 4 * passIndex.holes; axis < 2; axis++, at++) {
                const anchor = uniforms.anchor[axis];
                state[at] = frame.origin[2 * axis] + anchor * frame.unit[2 * axis] - (axis ? offset.z : offset.x);
                state[at + 2] = 1 / frame.unit[2 * axis];
                state[at + 4] = anchor >> 12;
                state[at + 6] = anchor & 4095;
            }
            effect.setTexture(holeTextureName, this.texture.texture);
        }
    }
}
