// Runs in the page. Counts what reaches WebGL2 and WebGPU, whoever sends it, and drops the draw calls: a software
// renderer would otherwise hold up the main thread, on both sides of a comparison.
globalThis.meter = { bytes: 0, texelBytes: 0, draws: 0 };

{
    const undo = [];
    /** Stops counting bytes, which itself allocates. */
    globalThis.stopMeter = () => undo.forEach((restore) => restore());
    const watch = (type, name, count) => {
        const original = type.prototype[name];
        undo.push(() => (type.prototype[name] = original));
        type.prototype[name] = function (...args) {
            count(args);
            return original.apply(this, args);
        };
    };
    const largestView = (args) => args.reduce((bytes, arg) => Math.max(bytes, arg?.byteLength ?? 0), 0);
    const countTexels = (args) => {
        meter.bytes += largestView(args);
        meter.texelBytes += largestView(args);
    };
    for (const name of ["bufferData", "bufferSubData", "uniform4fv", "uniformMatrix4fv"]) {
        watch(WebGL2RenderingContext, name, (args) => (meter.bytes += largestView(args)));
    }
    for (const name of ["texImage2D", "texImage3D", "texSubImage2D", "texSubImage3D"]) {
        watch(WebGL2RenderingContext, name, countTexels);
    }
    watch(GPUQueue, "writeTexture", countTexels);
    watch(GPUQueue, "writeBuffer", (args) => (meter.bytes += args[4] ?? largestView(args)));

    const countDraw = () => void meter.draws++;
    const { drawElementsInstanced } = WebGL2RenderingContext.prototype;
    /** Really draws one triangle of a terrain. Until then the driver queues uploads, ever more slowly. */
    globalThis.flushUploads = (gl, render) => {
        gl.drawElementsInstanced = (mode, count, ...rest) => drawElementsInstanced.call(gl, mode, 3, ...rest);
        render();
        delete gl.drawElementsInstanced;
    };
    Object.assign(WebGL2RenderingContext.prototype, { drawElements: countDraw, drawElementsInstanced: countDraw });
    Object.assign(GPURenderPassEncoder.prototype, { drawIndexed: countDraw, drawIndexedIndirect: countDraw });
}
