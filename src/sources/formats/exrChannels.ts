import type { IExrPart } from "./exrHeader.js";

/** Channels of one part of an EXR file, in the order of their bands. */
export interface IExrChoice {
    readonly part: number;
    readonly width: number;
    readonly height: number;
    readonly channels: string[];
    readonly hasAlpha: boolean;
    readonly bitDepth: number;
}

interface IChannel {
    readonly part: number;
    /** As the part spells it. */
    readonly own: string;
    /** All before the last dot of its full name, and what follows that. */
    readonly layer: string;
    readonly last: string;
}

const heightName = /^(heights?|heightmap|heightfield|elevation|displacement|altitude)$/i;
const fullName = ({ layer, last }: IChannel): string => (layer ? `${layer}.${last}` : last);
const listOf = (names: string[]): string => names.slice(0, 8).join(", ") + (names.length > 8 ? " and more" : "");

/** The channels to read: those that `wanted` names, or else the only ones that could be meant. */
export function chooseChannels(parts: IExrPart[], wanted?: string | number): IExrChoice {
    const { fault } = parts.find((part) => part.fault) ?? {};
    if (fault) {
        throw new Error(`An EXR with ${fault} is not supported. Save it with ZIP or PIZ.`);
    }
    const all = parts.flatMap(({ name, channels }, part) =>
        channels.map((own) => {
            const words = [...(parts.length > 1 && !own.includes(".") ? [name] : []), ...own.split(".")];
            return { part, own, last: words.pop()!, layer: words.join(".") };
        }),
    );
    const chosen = typeof wanted === "string" ? named(all, wanted) : likeliest(all);
    const [{ part }] = chosen;
    const find = (last: string): IChannel[] => chosen.filter((each) => each.last.toUpperCase() === last).slice(0, 1);
    const [colors, solids] = [[..."RGB"].flatMap(find), chosen.filter(({ last }) => last.toUpperCase() !== "A")];
    const single = solids.length > 1 ? solids.filter(({ last }) => last === "Y") : solids.length ? solids : chosen;
    const bands = colors.length > 1 ? [...colors, ...(colors.length === 3 ? find("A") : [])] : single;
    if (!bands.length) {
        throw new Error(`It has the channels ${listOf(chosen.map(fullName))}. Set channel to the one to read.`);
    }
    const { width, height, halves } = parts[part];
    const bitDepth = halves.includes(bands[0].own) ? 16 : 32;
    return { part, width, height, bitDepth, channels: bands.map(({ own }) => own), hasAlpha: bands.length === 4 };
}

function named(all: IChannel[], wanted: string): IChannel[] {
    const names = [
        fullName,
        ({ layer }: IChannel) => layer,
        ({ last }: IChannel) => last,
        ({ layer }: IChannel) => layer.split(".").at(-1)!,
    ];
    const found = names
        .map((nameOf) => all.filter((each) => nameOf(each).toLowerCase() === wanted.toLowerCase()))
        .find((matches) => new Set(matches.map(({ layer }) => layer)).size === 1);
    if (!found) {
        throw new Error(`channel must be one of ${listOf(all.map(fullName))}, or one of their layers.`);
    }
    return found;
}

function likeliest(all: IChannel[]): IChannel[] {
    const layers = [...new Set(all.map(({ layer }) => layer))];
    const byChannel = all.filter(({ last }) => heightName.test(last));
    const byLayer = layers.filter((layer) => heightName.test(layer.split(".").at(-1)!));
    if (byChannel.length === 1) {
        return byChannel;
    }
    const found = byLayer.length ? byLayer : layers.includes("") ? [""] : layers;
    if (found.length !== 1) {
        throw new Error(`It has the layers ${listOf(found)}. Set channel to the layer or channel to read.`);
    }
    return all.filter(({ layer }) => layer === found[0]);
}
