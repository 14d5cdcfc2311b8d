import { linearSteps, toSrgb } from "../../core/resampleBlend.js";
import { channelCount, type Samples, type SourceKind } from "../../core/source.js";
import type { IPatch } from "../patch.js";
import type { IFacePatch } from "../planet/facePatch.js";
import { globePainter, type IGlobeDrape } from "../planet/globe/globePainter.js";
import { meshPainter, type IMeshDrape } from "./painter.js";

export interface IDrapeJob {
    readonly kind: SourceKind;
    readonly patch: IPatch;
    /** Lowest first. Where none shows, the result is 0. */
    readonly drapes: (IMeshDrape | IGlobeDrape)[];
}

/** Draws sources over each other on a patch. */
export function drape({ kind, patch, drapes }: IDrapeJob): Samples {
    const channels = channelCount(kind);
    const result = new Float32Array(patch.columns * patch.rows * channels);
    const sum = new Float64Array(4);
    for (const each of drapes) {
        const paint = "mesh" in each ? meshPainter(each, patch) : globePainter(each, patch as IFacePatch);
        for (let row = 0, at = 0; row < patch.rows; row++) {
            for (let column = 0; column < patch.columns; column++) {
                sum[0] = sum[1] = sum[2] = sum[3] = 0;
                const cover = paint(column, row, sum);
                const kept = 1 - (kind === "imagery" ? cover * Math.min(1, sum[3]) : cover);
                for (let channel = 0; channel < channels; channel++, at++) {
                    // Adding 0 turns −0 into 0, so that skipping a hidden source changes no bit.
                    result[at] = kept * result[at] + cover * sum[channel] + 0;
                }
            }
        }
    }
    return kind === "imagery" ? toColors(result) : result;
}

function toColors(premultiplied: Float32Array): Uint8Array {
    const colors = new Uint8Array(premultiplied.length);
    for (let at = 0; at < colors.length; at += 4) {
        const opacity = premultiplied[at + 3];
        for (let channel = at; channel < at + 3 && opacity > 0; channel++) {
            const light = Math.max(0, Math.min(1, premultiplied[channel] / opacity));
            colors[channel] = toSrgb[(light * linearSteps + 0.5) | 0];
        }
        colors[at + 3] = 255 * Math.max(0, Math.min(1, opacity)) + 0.5;
    }
    return colors;
}
