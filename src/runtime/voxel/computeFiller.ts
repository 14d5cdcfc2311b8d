import { Box } from "../../core/box.js";
import { wrap } from "../../core/wrap.js";
import type { VoxelShape } from "../../core/voxel/voxelShape.js";
import { fillWgsl, slabWords, workgroupSize } from "../../shaders/voxel/fill.js";
import { deviceOf, nativeOf } from "../nativeHandles.js";
import { halfWords, rowWords } from "./bufferSizes.js";
import { ShaderFiller, slabStride } from "./shaderFiller.js";

// TypeScript's DOM library has the WebGPU types, but not these constants.
const usage = { copyFrom: 4, copyTo: 8, uniform: 64, storage: 128, indirect: 256 };
const computeStage = 4;
/** In the order of Babylon's wrap modes. */
const addressModes = ["clamp-to-edge", "repeat", "mirror-repeat"] as const;

const part = new Box(3);

/** Fills slabs on WebGPU, each by an indirect dispatch whose arguments lie in one buffer with its other parameters. */
export class ComputeFiller extends ShaderFiller {
    private readonly isHalf = this.storage.format === "r16f";
    private readonly halfWords = halfWords(this.storage.resolution);
    private readonly uniforms = new Float32Array(4 * (this.plan.uniforms.length + 1));
    private device!: GPUDevice;
    private buffers: GPUBuffer[] = [];
    private module: GPUShaderModule | null = null;
    private pipeline: GPUComputePipeline | null = null;
    /** Which of the generator's textures the pipeline filters. */
    private filters = "";
    private groups: GPUBindGroup[] = [];

    /** Half floats are copied from a buffer, so their boxes must fit it and must not cross a seam. */
    public override fill(level: number, box: Box, shapes: readonly VoxelShape[]): void {
        if (!this.isHalf) {
            return super.fill(level, box, shapes);
        }
        const window = this.storage.windows[level];
        for (let index = 0; index < window.partCount; index++) {
            if (window.partToRef(box, index, part)) {
                const { min, max } = part;
                const layers = Math.floor(this.halfWords / (rowWords(part.size(0)) * part.size(1)));
                for (const end = max[2]; min[2] < end; min[2] = max[2]) {
                    max[2] = Math.min(end, min[2] + layers);
                    super.fill(level, part, shapes);
                }
            }
        }
    }

    public restore(): void {
        this.module = this.pipeline = null;
    }

    public override dispose(): void {
        super.dispose();
        this.buffers.splice(0).forEach((buffer) => buffer.destroy());
        this.restore();
    }

    protected isCompiled(): boolean {
        if (!this.module) {
            this.compile();
        }
        const { textures } = this.generator;
        // The pipeline's layout depends on the textures' formats, which are known once they have loaded.
        if (this.generator.areTexturesReady()) {
            const filters =
                textures.size > 0 ? [...textures.values()].map((each) => +this.isLinear(each)).join("") : "none";
            if (filters !== this.filters) {
                this.filters = filters;
                void this.createPipelineAsync();
            }
        }
        return !!this.pipeline;
    }

    protected run(count: number): void {
        const { device, slabs, generator, buffers } = this;
        if (generator.areTexturesNew && generator.textures.size > 0) {
            // The engine may have recorded work on them, such as flipping an image, that must run first.
            this.storage.scene.getEngine().flushFramebuffer();
            this.groups = [];
        }
        generator.areTexturesNew = false;

        const encoder = device.createCommandEncoder();
        let pass: GPUComputePassEncoder | null = null;
        for (let at = 0; at < count * slabStride; at += slabStride) {
            const level = slabs[at + slabWords];
            const [width, height, depth] = slabs.subarray(at + 8, at + 11);
            slabs[at] = Math.ceil(((this.isHalf ? (width + 1) >> 1 : width) * height * depth) / workgroupSize);
            slabs[at + 1] = slabs[at + 2] = 1;
            slabs[at + 13] = rowWords(width);
            pass ??= encoder.beginComputePass();
            pass.setPipeline(this.pipeline!);
            pass.setBindGroup(0, (this.groups[level] ??= this.createGroup(level)), [4 * at]);
            pass.dispatchWorkgroupsIndirect(buffers[0], 4 * at);
            if (this.isHalf) {
                pass.end();
                pass = null;
                const origin = Array.from(slabs.subarray(at + 4, at + 7), (voxel) =>
                    wrap(voxel, this.storage.resolution),
                );
                encoder.copyBufferToTexture(
                    { buffer: buffers[2], bytesPerRow: 4 * rowWords(width), rowsPerImage: height },
                    { texture: nativeOf<GPUTexture>(this.storage.textures[level].texture), origin },
                    [width, height, depth],
                );
            }
        }
        pass?.end();

        let slot = 0;
        generator.uniforms.forEach((value) => this.uniforms.set(value, 4 * slot++));
        device.queue.writeBuffer(buffers[0], 0, slabs, 0, count * slabStride);
        device.queue.writeBuffer(buffers[1], 0, this.uniforms);
        device.queue.submit([encoder.finish()]);
    }

    private compile(): void {
        const device = (this.device = deviceOf(this.storage.scene.getEngine()));
        this.buffers = [
            { size: this.slabs.byteLength, usage: usage.uniform | usage.indirect | usage.copyTo },
            { size: this.uniforms.byteLength, usage: usage.uniform | usage.copyTo },
            ...(this.isHalf ? [{ size: 4 * this.halfWords, usage: usage.storage | usage.copyFrom }] : []),
        ].map((descriptor) => device.createBuffer(descriptor));
        // A fault in the user's code is reported once, with its line, rather than as an error of the device.
        device.pushErrorScope("validation");
        this.module = device.createShaderModule({ code: fillWgsl(this.plan) });
        device.popErrorScope().catch(() => {});
        this.filters = "";
    }

    private async createPipelineAsync(): Promise<void> {
        const { device, filters, generator } = this;
        const module = this.module!;
        const unfiltered = (viewDimension: GPUTextureViewDimension): object => ({
            texture: { sampleType: "unfilterable-float", viewDimension },
        });
        const format = this.storage.format === "r32f" ? "r32float" : "rgba8unorm";
        const entries = [
            { buffer: { hasDynamicOffset: true } },
            this.isHalf ? { buffer: { type: "storage" } } : { storageTexture: { format, viewDimension: "3d" } },
            unfiltered("3d"),
            unfiltered("2d-array"),
            { buffer: {} },
            ...this.plan.textures.flatMap(([, viewDimension], index) =>
                filters[index] === "1"
                    ? [{ texture: { viewDimension } }, { sampler: {} }]
                    : [unfiltered(viewDimension), { sampler: { type: "non-filtering" } }],
            ),
        ].map((entry, binding) => ({ ...entry, binding, visibility: computeStage }) as GPUBindGroupLayoutEntry);
        const layout = device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
        const isCurrent = (): boolean => module === this.module && filters === this.filters;
        this.pipeline = null;
        this.groups = [];
        try {
            const pipeline = await device.createComputePipelineAsync({
                layout,
                compute: { module, entryPoint: "clipmapMain" },
            });
            this.pipeline = isCurrent() ? pipeline : this.pipeline;
        } catch (error) {
            const { messages } = await module.getCompilationInfo();
            const errors = messages
                .filter(({ type }) => type === "error")
                .map(({ lineNum, message }) => generator.describe(lineNum, message));
            if (isCurrent()) {
                this.errors = errors.length > 0 ? errors : [(error as Error).message];
            }
        }
    }

    private createGroup(level: number): GPUBindGroup {
        const { device, buffers } = this;
        const resources = [
            { buffer: buffers[0], size: 4 * slabWords },
            this.isHalf
                ? { buffer: buffers[2] }
                : nativeOf<GPUTexture>(this.storage.textures[level].texture).createView(),
            nativeOf<GPUTexture>(this.coarserThan(level)).createView(),
            nativeOf<GPUTexture>(this.shapeTexture.texture).createView({ dimension: "2d-array" }),
            { buffer: buffers[1] },
            ...[...this.generator.textures.values()].flatMap((texture, index) => {
                const filter = this.filters[index] === "1" ? "linear" : "nearest";
                const [addressModeU, addressModeV, addressModeW] = [texture.wrapU, texture.wrapV, texture.wrapR].map(
                    (mode) => addressModes[mode],
                );
                return [
                    nativeOf<GPUTexture>(texture).createView({ dimension: this.plan.textures[index][1] }),
                    device.createSampler({
                        magFilter: filter,
                        minFilter: filter,
                        mipmapFilter: filter,
                        addressModeU,
                        addressModeV,
                        addressModeW,
                    }),
                ];
            }),
        ];
        const entries = resources.map((resource, binding) => ({ binding, resource }));
        return device.createBindGroup({ layout: this.pipeline!.getBindGroupLayout(0), entries });
    }
}
