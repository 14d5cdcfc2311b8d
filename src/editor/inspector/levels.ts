// What the panel shows of each kind of clipmap's levels. A new kind adds a case to `levelsOf`.
import type { Volume } from "../../blocks/volumeBlock.js";
import type { Box } from "../../core/box.js";
import type { Source } from "../../core/source.js";
import { srgbToLinear } from "../../core/srgb.js";
import type { ToroidalWindow } from "../../core/toroidalWindow.js";
import { TextureClipmap } from "../../runtime/textureClipmap.js";
import { ClipmapGround } from "../../terrain/clipmapGround.js";
import type { Entity } from "./entities.js";
import type { ISlice } from "./picture.js";

export interface ILevelView {
    title: string;
    /** Short lines of text. */
    facts: string[];
    /** Reads the level back from the GPU. */
    readAsync(): Promise<ISlice>;
}

export function levelsOf(entity: Entity): ILevelView[] {
    const clipmap = entity instanceof ClipmapGround ? entity.heightClipmap : entity;
    if (clipmap instanceof TextureClipmap) {
        return textureLevels(clipmap);
    }
    return "_storage" in clipmap ? volumeLevels(clipmap as Volume) : [];
}

function describeWindow({ min, max, dimensions, isEmpty }: Box): string[] {
    const axes = ["x", "y", "z"].slice(0, dimensions);
    return isEmpty ? ["Outside the source"] : axes.map((name, axis) => `${name} ${min[axis]} to ${max[axis] - 1}`);
}

const loading = (valid: number, wanted: number): string => `Loading, ${Math.floor((100 * valid) / wanted)} %`;

/** A copy, because the window moves on while its samples are read. */
function placeOf(window: ToroidalWindow): Pick<ISlice, "first" | "valid" | "storageIndex"> {
    const { min, max, isEmpty } = window.valid;
    return {
        first: Array.from(window.whole.min),
        valid: isEmpty ? [0, 0, 0, 0] : [min[0], min[1], max[0], max[1]],
        storageIndex: (cell) => window.storageIndex(cell),
    };
}

/** The GPU encodes what is drawn into a cache of colours, and decodes it for shaders, but not when it is read back. */
function decodeInPlace(bytes: Uint8Array): void {
    bytes.forEach((byte, at) => (bytes[at] = Math.round(255 * srgbToLinear[byte])));
}

/** Each layer of the stack, and then the pyramid by its finest mip. */
function textureLevels(clipmap: TextureClipmap): ILevelView[] {
    const { _stack: stack, depth, source } = clipmap;
    const { levelCount, size, isDrawn, format } = stack.layout;
    return stack.levels.slice(0, depth + 1).map(({ level, window, isComplete }) => {
        const isLayer = level < depth;
        const states: [boolean, string][] = [
            [level + 1 <= stack.finestLevel, "Off at this altitude"],
            [!isComplete, loading(window.valid.cellCount, window.box.cellCount)],
            [!stack.isShown(level), "Fading"],
            [true, "Complete"],
        ];
        const spacing = Number((source.spacing.x * 2 ** level).toPrecision(4));
        return {
            title: isLayer ? `Level ${level}` : `Pyramid, levels ${level} to ${levelCount - 1}`,
            facts: [states.find(([holds]) => holds)![1], `${spacing} m a sample`, ...describeWindow(window.whole)],
            async readAsync() {
                const place = placeOf(window);
                // A cache has its pyramid in the layers after its stack.
                const pyramid = isLayer ? null : clipmap.pyramid;
                const values = await (pyramid?.readPixels() ?? clipmap.stack.readPixels(level));
                if (isDrawn && format.texel === "srgba8") {
                    decodeInPlace(values as Uint8Array);
                }
                const look = (source as Source).format.channels === 1 ? "relief" : "color";
                return { values: values as Float32Array | Uint8Array, size, look, ...place };
            },
        };
    });
}

/** Each level of a voxel clipmap or a distance field, by the upright slice through its middle. */
function volumeLevels({ _storage: storage }: Volume): ILevelView[] {
    const { resolution: size, channels } = storage;
    return storage.textures.map((texture, level) => {
        const window = storage.windows[level];
        const z = window.box.min[2] + (size >> 1);
        const state = window.isComplete ? "Complete" : loading(window.valid.cellCount, window.box.cellCount);
        return {
            title: `Level ${level}`,
            facts: [state, ...describeWindow(window.box), `Slice at z = ${z}`],
            async readAsync() {
                const place = placeOf(window);
                const values = (await texture.readLayerAsync(window.storageIndex(z))) as Float32Array | Uint8Array;
                return { values, size, look: channels > 1 ? "color" : "signed", ...place };
            },
        };
    });
}
