import type { ICachePlan, ICacheSettings } from "../../runtime/cache/cachePlan.js";
import { TerrainCaches } from "../../runtime/cache/terrainCaches.js";
import { RingMesh } from "../../runtime/ringMesh.js";
import { latticePosition, latticeVertex } from "../../shaders/cache/generated/lattice.js";
import { sampleCache } from "../../shaders/cache/generated/read.js";
import { fillDefine } from "../../shaders/cache/names.js";
import { pixelFootprint, shownLevel } from "../../shaders/generated/lookup.js";
import { fromWorld } from "../../shaders/generated/mapping.js";
import { Type, type BlockCode } from "../blockCode.js";
import { CacheBinding, plansOf } from "./cacheBinding.js";
import { cacheContents, cachePart, cacheSizes, type ICacheBlock, type Share } from "./cachePart.js";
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

/** What is wrong with a block, as the ends of sentences about it. */
function faultsOf({ spacing, stackSize, content }: ICacheBlock, code: BlockCode, feed: Feed): string[] {
    const source = feed.describeFault();
    const contents = "ClipmapCacheBlock.AUTOMATIC, COLOR or DATA";
    return [
        !(spacing >= 0 && Number.isFinite(spacing)) && `needs a spacing of 0 or more, but it is ${spacing}`,
        !cacheSizes.includes(stackSize) &&
            `needs a stackSize that is a power of two from 64 to 4096, but it is ${stackSize}`,
        !Object.values(cacheContents).includes(content) && `needs a content of ${contents}, but it is ${content}`,
        !code.isFragment && "gives a value to pixels, and cannot feed a vertex. Wire the vertex to what feeds it",
        source && `cannot cache what comes from ${source}`,
    ].filter((fault) => !!fault) as string[];
}

/** The block's settings as they are now, for any terrain. */
function settingsOf({ spacing: asked, stackSize, content, input }: ICacheBlock): ICachePlan["settingsFor"] {
    const isColorType = input.type === Type.Color3 || input.type === Type.Color4;
    const isColor = content === cacheContents.automatic ? isColorType : content === cacheContents.color;
    const known = new WeakMap<object, ICacheSettings>();
    return (mesh) => {
        if (!known.has(mesh)) {
            const { x, z } = RingMesh.Of(mesh)!.heights.source.spacing;
            const spacing = asked || defaultShare * Math.min(Math.max(x, z), 1);
            known.set(mesh, { spacing, stackSize, format: isColor ? "srgba8" : "rgba16f", planes: 1 });
        }
        return known.get(mesh)!;
    };
}

function emitRead(block: ICacheBlock, cache: BlockCode, position: string): void {
    const q = cache.keep("clipmapPoint", cache.call(fromWorld, `${position}.xyz`), Type.Vector2);
    const area = cache.keep("clipmapFootprint", cache.call(pixelFootprint, q), Type.Vector4);
    const pixel = [q, `${area}.w`, `${area}.xyz`];
    cache.output(block.rgba, cache.call(sampleCache, ...pixel));
    cache.output(block.level, block.level.hasEndpoints ? `${cache.call(shownLevel, ...pixel)}.x` : 0);
}

function emitCache(block: ICacheBlock, code: BlockCode, share: Share): void {
    const feed = new Feed([block.input]);
    const faults = faultsOf(block, code, feed);
    faults.forEach((fault) => code.fail(`Block "${block.name}" ${fault}.`));
    const value = widen(code, code.expression(block.input), block.input.type);
    // What does not vary over the ground is not worth a cache.
    const position = faults.length === 0 && feed.terrain?.getOutputByName("worldPosition");
    if (position) {
        const binding = share(new CacheBinding(code, block, feed, settingsOf(block)));
        binding.emitStore(code, value);
        code.add(`#ifdef ${binding.define}\n`);
        emitRead(block, code.withPrefix(binding.prefix).under(binding.define), code.expression(position));
        code.add("#else\n");
    }
    code.output(block.rgba, value);
    code.output(block.level, 0);
    code.add(position ? "#endif\n" : "");
    for (const port of [block.rgb, block.value, block.r, block.g, block.b, block.a]) {
        code.output(port, `${code.expression(block.rgba)}.${port === block.value ? "r" : port.name}`);
    }
}

cachePart.loaded = { TerrainCaches, plansOf, emitVertex, emitCache };
