// Counts any library's draw calls and GPU memory at the WebGL calls. It drops the calls that fill pixels, with which a
// software renderer would hold up the page, unless `fills` is "mipmaps", "textures" or "all".
export const gpu = { fills: "none", draws: 0, triangles: 0, mostBytes: 0 };

const gl = WebGL2RenderingContext.prototype;

function intercept(name, shouldCall) {
    const original = gl[name];
    gl[name] = function (...args) {
        return shouldCall(this, ...args) === false ? undefined : original.apply(this, args);
    };
}

const isFilled = (context) =>
    gpu.fills === "all" || (gpu.fills === "textures" && !!context.getParameter(gl.FRAMEBUFFER_BINDING));

function draw(context, vertices) {
    gpu.draws++;
    gpu.triangles += vertices / 3;
    return isFilled(context);
}

intercept("drawArrays", (context, mode, first, count) => draw(context, count));
intercept("drawElements", (context, mode, count) => draw(context, count));
intercept("drawElementsInstanced", (context, mode, count, type, offset, instances) => draw(context, count * instances));

/** The bytes of each mip of each live texture, buffer and renderbuffer. */
const allocations = new Map();
let bytes = 0;

function allocate(context, target, mip, size) {
    const binding = {
        [gl.TEXTURE_2D]: gl.TEXTURE_BINDING_2D,
        [gl.TEXTURE_2D_ARRAY]: gl.TEXTURE_BINDING_2D_ARRAY,
        [gl.ARRAY_BUFFER]: gl.ARRAY_BUFFER_BINDING,
        [gl.ELEMENT_ARRAY_BUFFER]: gl.ELEMENT_ARRAY_BUFFER_BINDING,
        [gl.RENDERBUFFER]: gl.RENDERBUFFER_BINDING,
    }[target];
    // What is left are uniform buffers and placeholders of a few bytes.
    if (binding) {
        const object = context.getParameter(binding);
        const mips = allocations.get(object) ?? [];
        bytes += size(mips) - (mips[mip] ?? 0);
        mips[mip] = size(mips);
        allocations.set(object, mips);
        gpu.mostBytes = Math.max(gpu.mostBytes, bytes);
    }
}

const texelBytes = (format) => ({ [gl.R8]: 1, [gl.DEPTH_COMPONENT16]: 2, [gl.RGBA32F]: 16 })[format] ?? 4;

intercept("bufferData", (context, target, data) => allocate(context, target, 0, () => data.byteLength ?? data));
intercept("texImage2D", (context, target, mip, format, ...rest) => {
    const [width, height] = rest.length === 3 ? [rest[2].width, rest[2].height] : rest;
    allocate(context, target, mip, () => width * height * texelBytes(format));
});
intercept("texImage3D", (context, target, mip, format, width, height, depth) =>
    allocate(context, target, mip, () => width * height * depth * texelBytes(format)),
);
intercept("texStorage2D", (context, target, mips, format, width, height) =>
    allocate(context, target, 0, () => width * height * texelBytes(format)),
);
intercept("renderbufferStorage", (context, target, format, width, height) =>
    allocate(context, target, 0, () => width * height * texelBytes(format)),
);
intercept("generateMipmap", (context, target) => {
    allocate(context, target, 1, (mips) => mips[0] / 3);
    return gpu.fills !== "none";
});
intercept("clear", isFilled);
for (const name of ["deleteBuffer", "deleteTexture", "deleteRenderbuffer"]) {
    intercept(name, (_, object) => {
        allocations.get(object)?.forEach((size) => (bytes -= size));
        allocations.delete(object);
    });
}
