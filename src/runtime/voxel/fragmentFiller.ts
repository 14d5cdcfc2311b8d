import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { wrap } from "../../core/wrap.js";
import { fillGlsl, fillVertexGlsl, slabWords } from "../../shaders/voxel/fill.js";
import { contextOf, nativeOf } from "../nativeHandles.js";
import { dimensionOf } from "./generator.js";
import { ShaderFiller, slabStride } from "./shaderFiller.js";

/** Of `KHR_parallel_shader_compile`. */
const completionStatus = 0x91b1;
const uniformSetters = ["uniform1fv", "uniform2fv", "uniform3fv", "uniform4fv"] as const;
const targets = { "2d": "2D", "2d-array": "2D_ARRAY", "3d": "3D", cube: "CUBE_MAP" } as const;

/**
 * Fills slabs on WebGL2, by drawing into the layers of a level: as many at once as the device has draw buffers.
 * It sets all the state that it depends on, and leaves the context as it found it, because the engine keeps its own
 * record of the state.
 */
export class FragmentFiller extends ShaderFiller {
    private readonly engine = this.storage.scene.getEngine();
    private readonly gl = contextOf(this.engine);
    private readonly layersPerDraw = Math.min(this.engine.getCaps().maxDrawBuffers ?? 4, 8);
    private program: WebGLProgram | null = null;
    /** Those of the slab and then of the generator's uniforms, once the program has linked. */
    private locations: (WebGLUniformLocation | null)[] | null = null;
    /** One for each layer, or run of layers, that has been drawn to. */
    private framebuffers = new Map<number, WebGLFramebuffer>();
    private samplers: WebGLSampler[] = [];
    /** Empty. The default one can have an attribute switched on whose buffer is gone, for which browsers refuse any draw. */
    private vertexArray: WebGLVertexArrayObject | null = null;

    public restore(): void {
        this.program = this.locations = this.vertexArray = null;
        this.framebuffers.clear();
        this.samplers = [];
    }

    public override dispose(): void {
        const { gl } = this;
        super.dispose();
        gl.deleteProgram(this.program);
        gl.deleteVertexArray(this.vertexArray);
        this.framebuffers.forEach((framebuffer) => gl.deleteFramebuffer(framebuffer));
        this.samplers.forEach((sampler) => gl.deleteSampler(sampler));
        this.restore();
    }

    protected isCompiled(): boolean {
        const { gl } = this;
        if (gl.isContextLost()) {
            return false;
        }
        const program = (this.program ??= this.compile());
        const isBusy = (): boolean =>
            !!this.engine.getCaps().parallelShaderCompile && !gl.getProgramParameter(program, completionStatus);
        if (this.locations || this.errors || isBusy()) {
            return !!this.locations;
        }
        if (gl.getProgramParameter(program, gl.LINK_STATUS)) {
            const names = [
                "clipmapSlab",
                ...this.generator.uniforms.keys(),
                "clipmapCoarser",
                "clipmapShapes",
                ...this.generator.textures.keys(),
            ];
            this.locations = names.map((name) => gl.getUniformLocation(program, name));
        } else if (!gl.isContextLost()) {
            const log = gl
                .getAttachedShaders(program)!
                .map((shader) => gl.getShaderInfoLog(shader))
                .join("\n");
            const errors = [...log.matchAll(/ERROR: \d+:(\d+): (.*)/g)].map(([, line, text]) =>
                this.generator.describe(+line, text),
            );
            this.errors = errors.length > 0 ? errors : [log + gl.getProgramInfoLog(program)];
        }
        return !!this.locations;
    }

    protected run(count: number): void {
        const { gl, engine, slabs, generator } = this;
        const locations = this.locations!;
        // Asking for the colour mask would wait for the GPU's process, so Babylon puts its own back when it next draws.
        const writesColor = engine.getColorWrite();
        engine.setColorWrite(true);
        engine.applyStates();
        engine.setColorWrite(writesColor);

        const [program, framebuffer, vertexArray, unit, viewport] = [
            gl.CURRENT_PROGRAM,
            gl.DRAW_FRAMEBUFFER_BINDING,
            gl.VERTEX_ARRAY_BINDING,
            gl.ACTIVE_TEXTURE,
            gl.VIEWPORT,
        ].map((name) => gl.getParameter(name));
        const switches = [gl.BLEND, gl.CULL_FACE, gl.DITHER, gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD].filter((name) =>
            gl.isEnabled(name),
        );
        switches.forEach((name) => gl.disable(name));
        gl.useProgram(this.program);
        gl.bindVertexArray((this.vertexArray ??= gl.createVertexArray()));
        gl.colorMask(true, true, true, true);
        let slot = 1;
        generator.uniforms.forEach((value) => gl[uniformSetters[value.length - 1]](locations[slot++], value));
        const textures = [this.coarserThan(0), this.shapeTexture.texture, ...generator.textures.values()];
        const undo = textures.map((texture, index) => this.bindTexture(texture, index, locations[slot++]));

        gl.activeTexture(gl.TEXTURE0);
        for (let at = 0; at < count * slabStride; at += slabStride) {
            gl.bindTexture(gl.TEXTURE_3D, nativeOf(this.coarserThan(slabs[at + slabWords])));
            this.draw(at);
        }

        undo.forEach((restore) => restore());
        switches.forEach((name) => gl.enable(name));
        gl.useProgram(program);
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
        gl.bindVertexArray(vertexArray);
        gl.activeTexture(unit);
        gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    }

    private compile(): WebGLProgram {
        const { gl } = this;
        const program = gl.createProgram();
        [fillVertexGlsl, fillGlsl(this.plan, this.layersPerDraw)].forEach((code, isFragment) => {
            const shader = gl.createShader(isFragment ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)!;
            gl.shaderSource(shader, code);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
            // It lives on for as long as the program does.
            gl.deleteShader(shader);
        });
        gl.linkProgram(program);
        return program;
    }

    /** Returns what undoes it. */
    private bindTexture(texture: BaseTexture, unit: number, location: WebGLUniformLocation | null): () => void {
        const { gl } = this;
        const kind = targets[dimensionOf(texture) as keyof typeof targets];
        const sampler = (this.samplers[unit] ??= gl.createSampler());
        const isLinear = this.isLinear(texture);
        const withMips = isLinear ? gl.LINEAR_MIPMAP_LINEAR : gl.NEAREST_MIPMAP_NEAREST;
        const filter = isLinear ? gl.LINEAR : gl.NEAREST;
        const modes = [gl.CLAMP_TO_EDGE, gl.REPEAT, gl.MIRRORED_REPEAT];
        gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, filter);
        gl.samplerParameteri(
            sampler,
            gl.TEXTURE_MIN_FILTER,
            texture.getInternalTexture()!.generateMipMaps ? withMips : filter,
        );
        gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, modes[texture.wrapU]);
        gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_T, modes[texture.wrapV]);
        gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_R, modes[texture.wrapR]);
        const bind = (native: WebGLTexture | null, itsSampler: WebGLSampler | null): void => {
            gl.activeTexture(gl.TEXTURE0 + unit);
            gl.bindTexture(gl[`TEXTURE_${kind}`], native);
            gl.bindSampler(unit, itsSampler);
        };
        gl.activeTexture(gl.TEXTURE0 + unit);
        const before = gl.getParameter(gl[`TEXTURE_BINDING_${kind}`]);
        bind(nativeOf(texture), sampler);
        gl.uniform1i(location, unit);
        return () => bind(before, null);
    }

    /** Drivers compile the shader again for each set of draw buffers, so a draw has either all of them or one. */
    private draw(at: number): void {
        const { gl, slabs, layersPerDraw } = this;
        const [columns, rows, layers] = [0, 1, 2].map((axis) =>
            spans(slabs[at + 4 + axis], slabs[at + 8 + axis], this.storage.resolution),
        );
        for (const [start, length] of layers) {
            for (let first = start; first < start + length; first += slabs[at + 14]) {
                const isWholeRun = first % layersPerDraw === 0 && first + layersPerDraw <= start + length;
                slabs[at + 13] = first;
                slabs[at + 14] = isWholeRun ? layersPerDraw : 1;
                this.bindLayers(slabs[at + slabWords], first, slabs[at + 14]);
                gl.uniform4iv(this.locations![0], slabs, at, slabWords);
                for (const [x, width] of columns) {
                    for (const [y, height] of rows) {
                        gl.viewport(x, y, width, height);
                        gl.drawArrays(gl.TRIANGLES, 0, 3);
                    }
                }
            }
        }
    }

    private bindLayers(level: number, first: number, count: number): void {
        const { gl, framebuffers } = this;
        const key = 2 * (level * this.storage.resolution + first) + +(count > 1);
        const known = framebuffers.get(key);
        const framebuffer = known ?? gl.createFramebuffer();
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
        if (!known) {
            framebuffers.set(key, framebuffer);
            const texture = nativeOf(this.storage.textures[level].texture);
            const buffers = Array.from({ length: count }, (_, index) => gl.COLOR_ATTACHMENT0 + index);
            buffers.forEach((buffer, index) =>
                gl.framebufferTextureLayer(gl.DRAW_FRAMEBUFFER, buffer, texture, 0, first + index),
            );
            gl.drawBuffers(buffers);
        }
    }
}

/** The start and length of each stretch of texels that holds a run of voxels. */
function spans(voxel: number, length: number, resolution: number): number[][] {
    const start = length === resolution ? 0 : wrap(voxel, resolution);
    const beyond = start + length - resolution;
    return beyond > 0
        ? [
              [start, length - beyond],
              [0, beyond],
          ]
        : [[start, length]];
}
