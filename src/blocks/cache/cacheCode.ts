import { TerrainCaches } from "../../runtime/cache/terrainCaches.js";
import { RingMesh } from "../../runtime/ringMesh.js";
import { latticePosition, latticeVertex } from "../../shaders/cache/generated/lattice.js";
import { sampleCache } from "../../shaders/cache/generated/read.js";
import { fillDefine } from "../../shaders/cache/names.js";
import { pixelFootprint, shownLevel } from "../../shaders/generated/lookup.js";
import { fromWorld } from "../../shaders/generated/mapping.js";
import { Type, type BlockCode } from "../blockCode.js";
import { CacheBinding, plansOf } from "./cacheBinding.js";
import { cachePart, type ICachePart } from "./cachePart.js";
import { Feed } from "./feed.js";

/** By default a texel is this share of the heights' spacing, or of a metre if that is less. */
const defaultShare = 1 / 8;

function emitVertex(rings: BlockCode, morphed: string): string {
    const name = rings.freeName("clipmapVertex");
    const declaration = `${rings.isWgsl ? "let" : "vec4"} ${name}`;
    rings.add(`#ifdef ${fillDefine}\n${declaration} = ${rings.call(latticeVertex)};\n`);
    rings.add(`#else\n${declaration} = ${morphed};\n#endif\n`);
    rings.atEnd(`#ifdef ${fillDefine}\n${rings.clipPosition} = ${rings.call(latticePosition)};\n#endif\n`);
    return name;
}

/** The input as four channels, as a texture of its kind would give them. */
function widen(code: BlockCode, value: string, type: Type): string {
    const parts = {
        [Type.Float]: [code.make(Type.Vector3, value), 1],
        [Type.Vector2]: [value, 0, 1],
        [Type.Vector3]: [value, 1],
        [Type.Color3]: [value, 1],
    }[type as number];
    return parts ? code.make(Type.Vector4, ...parts) : value;
}

const emitCache: ICachePart["emitCache"] = (block, code, asked, share) => {
    const feed = new Feed([block.input]);
    const fault = feed.describeFault();
    if (fault) {
        code.fail(`Block "${block.name}" cannot cache what comes from ${fault}.`);
    }
    const value = widen(code, code.expression(block.input), block.input.type);
    const position = feed.terrain?.getOutputByName("worldPosition");
    if (!fault && position) {
        const settings = new WeakMap<object, typeof asked>();
        const binding = share(
            new CacheBinding(code, block, feed, (mesh) => {
                const { x, z } = RingMesh.Of(mesh)!.heights.source.spacing;
                if (!settings.has(mesh)) {
                    settings.set(mesh, {
                        ...asked,
                        spacing: asked.spacing || defaultShare * Math.min(Math.max(x, z), 1),
                    });
                }
                return settings.get(mesh)!;
            }),
        );
        const cache = code.withPrefix(binding.prefix).under(binding.define);
        binding.emitStore(code, value);
        code.add(`#ifdef ${binding.define}\n`);
        const q = code.keep("clipmapPoint", cache.call(fromWorld, `${code.expression(position)}.xyz`), Type.Vector2);
        const area = code.keep("clipmapFootprint", cache.call(pixelFootprint, q), Type.Vector4);
        code.output(block.rgba, cache.call(sampleCache, q, `${area}.w`, `${area}.xyz`));
        code.output(
            block.level,
            block.level.hasEndpoints ? `${cache.call(shownLevel, q, `${area}.w`, `${area}.xyz`)}.x` : 0,
        );
        code.add("#else\n");
    }
    // What does not vary over the ground is not worth a cache.
    code.output(block.rgba, value);
    code.output(block.level, 0);
    code.add(!fault && position ? "#endif\n" : "");
};

cachePart.loaded = { TerrainCaches, plansOf, emitVertex, emitCache };
