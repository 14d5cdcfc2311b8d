// Counts the texture reads of the default material, by patching its GLSL so that it draws the count.
import { withPage } from "./support/page.js";

/** Runs in the page. `stage` is "vertex" or "fragment". */
async function countAsync({ stage, hasImagery }) {
    const [width, height] = [1280, 720];
    // The patch has 33 × 33 vertices, in rows that are padded.
    const stride = 41;
    const vertices = 33 * stride;
    const prototype = WebGL2RenderingContext.prototype;
    const { shaderSource, drawElementsInstanced } = prototype;
    prototype.shaderSource = function (shader, code) {
        const isVertex = code.includes("gl_Position");
        const counted = code
            .replace(/\b(texelFetch|textureLod)\(/g, "counted() * $1(")
            .replace(
                /precision highp float;/,
                `$&\nfloat reads = 0.0; float counted() { reads++; return 1.0; }\nflat ${isVertex ? "out" : "in"} float vertexReads;\n`,
            );
        // Each vertex becomes a point with a pixel of its own.
        const asPoint = `int n = gl_InstanceID * ${vertices} + gl_VertexID; gl_PointSize = 1.0;
            gl_Position = vec4((vec2(n % ${width}, n / ${width}) + 0.5) / vec2(${width}, ${height}) * 2.0 - 1.0, 0.0, 1.0);
            gl_Position.z = gl_VertexID % ${stride} > 32 ? 2.0 : 0.0;`;
        const end = isVertex
            ? `vertexReads = reads; ${stage === "vertex" ? asPoint : ""}`
            : `glFragColor = vec4(0.0, ${stage === "vertex" ? "vertexReads" : "reads"} / 255.0, 0.0, 1.0);`;
        shaderSource.call(this, shader, counted.replace(/\}[^}]*$/, `${end}$&`));
    };
    if (stage === "vertex") {
        prototype.drawElementsInstanced = function (mode, count, type, offset, instances) {
            this.drawArraysInstanced(this.POINTS, 0, vertices, instances);
        };
    }
    const { scene, look, settleAsync } = await kit.stageAsync({ width, height });
    look([0.3, 40, 0.6], [150, 0, 120]);
    const heights = CLIPMAPS.CreateHeightsFromFunction((x, z) => 10 * Math.sin(x / 40) * Math.sin(z / 50));
    const imagery = hasImagery ? CLIPMAPS.CreateImageryFromFunction(() => [90, 90, 90, 255]) : undefined;
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
    const picture = await settleAsync(new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, imagery, levels: 7 }));
    await kit.disposeAsync();
    Object.assign(prototype, { shaderSource, drawElementsInstanced });
    const counts = picture.filter((count, at) => at % 4 === 1 && count > 0);
    return {
        mean: counts.reduce((sum, count) => sum + count) / counts.length,
        most: counts.reduce((a, b) => Math.max(a, b)),
    };
}

const cases = {
    "a vertex": { stage: "vertex" },
    "a pixel": { stage: "fragment" },
    "a pixel with imagery": { stage: "fragment", hasImagery: true },
};

async function measure(page) {
    const rows = [];
    for (const [name, options] of Object.entries(cases)) {
        const { mean, most } = await page.evaluate(countAsync, options);
        rows.push({ name: `Reads for ${name}, mean`, value: mean }, { name: `Reads for ${name}, most`, value: most });
    }
    return rows;
}

export default () => withPage(measure, {}, { dropsDraws: false });
