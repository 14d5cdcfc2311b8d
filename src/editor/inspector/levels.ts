// What the panel shows of each kind of clipmap's levels. A new kind adds a case to `levelsOf`.
import type { Box } from "../../core/box.js";
import { TextureClipmap } from "../../runtime/textureClipmap.js";
import { ClipmapTerrain } from "../../terrain/clipmapTerrain.js";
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
    const clipmap = entity instanceof ClipmapTerrain ? entity.heightClipmap : entity;
    return clipmap instanceof TextureClipmap ? textureLevels(clipmap) : [];
}

function describeWindow({ min, max, dimensions, isEmpty }: Box): string[] {
    const axes = ["x", "y", "z"].slice(0, dimensions);
    return isEmpty ? ["Outside the source"] : axes.map((name, axis) => `${name} ${min[axis]} to ${max[axis] - 1}`);
}

const loading = (valid: number, wanted: number): string => `Loading, ${Math.floor((100 * valid) / wanted)} %`;

/** Each layer of the stack, and then the pyramid by its finest mip. */
function textureLevels(clipmap: TextureClipmap): ILevelView[] {
    const { _stack: stack, depth, source } = clipmap;
    const { levelCount, size } = stack.layout;
    return stack.levels.slice(0, depth + 1).map(({ level, window, isComplete }) => {
        const isLayer = level < depth;
        const states: [boolean, string][] = [
            [level + 1 <= stack.finestLevel, "Off at this altitude"],
            [!isComplete, loading(window.valid.cellCount, window.box.cellCount)],
            [!stack.isOpaque(level), "Fading"],
            [true, "Complete"],
        ];
        const spacing = Number((source.spacing.x * 2 ** level).toPrecision(4));
        return {
            title: isLayer ? `Level ${level}` : `Pyramid, levels ${level} to ${levelCount - 1}`,
            facts: [states.find(([holds]) => holds)![1], `${spacing} m a sample`, ...describeWindow(window.box)],
            async readAsync() {
                const [first, valid] = [window.box, window.valid].map(({ min, max }) => [
                    min[0],
                    min[1],
                    max[0],
                    max[1],
                ]);
                const values = await (isLayer ? clipmap.stack.readPixels(level) : clipmap.pyramid!.readPixels());
                const look = source.kind === "heights" ? "relief" : "color";
                const storageIndex = (cell: number): number => window.storageIndex(cell);
                return { values: values as Float32Array | Uint8Array, size, look, first, valid, storageIndex };
            },
        };
    });
}
