import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { EditedHeights } from "../core/edits/editedHeights.js";
import type { HoleTable } from "../core/edits/holeTable.js";
import { holeNames } from "../shaders/holes.js";
import { stateIndex } from "../shaders/stackState.js";
import { GpuTexture } from "./gpuTexture.js";
import type { TextureClipmap } from "./textureClipmap.js";

const state = new Float32Array(8);

/** A terrain's holes on the GPU. There is no texture until the first hole. */
export class HoleTexture {
    public hasHoles = false;

    private texture: GpuTexture | null = null;
    private readonly table: HoleTable;

    public constructor(
        private readonly mesh: Mesh,
        private readonly heights: TextureClipmap,
    ) {
        this.table = (heights.source as EditedHeights).holeTable;
        const observer = mesh
            .getEngine()
            .onContextRestoredObservable.add(() => this.texture && this.table.changeAllRows());
        mesh.onDisposeObservable.add(() => {
            observer.remove(true);
            this.texture?.dispose();
        });
    }

    public get bytes(): number {
        return this.texture?.bytes ?? 0;
    }

    /** Called before each frame. Uploads the rows of the table that have changed. */
    public update(): void {
        const { mesh, table } = this;
        const { size, slots, changedRows } = table;
        if (changedRows.size === 0) {
            return;
        }
        if (this.bytes !== slots.byteLength) {
            this.texture?.dispose();
            this.texture = new GpuTexture(`${mesh.name} holes`, mesh.getScene(), {
                size,
                format: "rgba32f",
                layers: 1,
            });
            table.changeAllRows();
        }
        for (let first = 0, end = 0; first < size; first = ++end) {
            while (changedRows.delete(end)) {
                end++;
            }
            if (end > first) {
                this.texture!.write(0, 0, first, size, end - first, slots.subarray(4 * size * first, 4 * size * end));
            }
        }
        this.hasHoles = table.count > 0;
    }

    /** Also while there are no holes: the shader that looks for them stays in use until the next one has compiled. */
    public bind(effect: Effect): void {
        if (this.texture) {
            const chart = this.heights._inView()._charts.current;
            const { uniforms, corner } = chart;
            chart.placeAnchor(this.mesh.getScene().floatingOriginOffset);
            for (let axis = 0; axis < 2; axis++) {
                const anchor = corner[axis] + uniforms.anchor[axis];
                state[axis] = uniforms.values[4 * stateIndex.world + axis];
                state[axis + 2] = uniforms.values[4 * stateIndex.world + 2 + axis];
                state[axis + 4] = anchor >> 12;
                state[axis + 6] = anchor & 4095;
            }
            effect.setFloatArray4(holeNames.grid, state);
            effect.setTexture(holeNames.table, this.texture.texture);
        }
    }
}
