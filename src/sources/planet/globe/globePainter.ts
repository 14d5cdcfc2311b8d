import { coverAt, nearestTurn } from "../../drape/chart.js";
import { meshPainter, type IDrape, type Painter } from "../../drape/painter.js";
import { WindowSampler } from "../../drape/windowSampler.js";
import { ease } from "../../ease.js";
import { upsOf, type IFacePatch } from "../facePatch.js";
import { evenRows } from "./evenRows.js";
import { globeMesh } from "./globeMesh.js";
import { levelAt, northingOf, type IGraticule, type ILevelRule } from "./globeRule.js";
import { PolarCap, type ICap } from "./polarCap.js";

/** Its windows are one for each level that the patch reads, and then one for each cap that it reaches. */
export interface IGlobeDrape extends IDrape {
    readonly graticule: IGraticule;
    readonly rule: ILevelRule;
    readonly caps: ICap[];
}

/** Paints a source in degrees or Mercator's projection, which can take two of its levels, and caps. */
export function globePainter({ chart, windows, graticule, rule, caps }: IGlobeDrape, patch: IFacePatch): Painter {
    const levels = windows.slice(0, windows.length - caps.length);
    levels.forEach((window) => evenRows(window, chart, graticule));
    const mesh = levels.length === 1 && !caps.length && globeMesh(graticule, patch, chart.hasPoints);
    if (mesh) {
        return meshPainter({ chart, windows, mesh }, patch);
    }
    const ups = upsOf(patch, chart.hasPoints);
    const samplers: (WindowSampler | undefined)[] = [];
    levels.forEach((window) => (samplers[window.level] = new WindowSampler(chart, window)));
    const [south, north] = [-1, 1].map((sign) => {
        const cap = caps.find((each) => each.sign === sign);
        return cap && new PolarCap(cap, chart, graticule, windows[cap.window]);
    });
    return (column, row, sum) => {
        const at = 3 * (row * patch.columns + column);
        const x = ups[at];
        const y = ups[at + 1];
        const across = Math.sqrt(x * x + y * y);
        const u = nearestTurn(chart, graticule.u + graticule.perLongitude * Math.atan2(y, x));
        const v = graticule.v + graticule.perNorthing * northingOf(graticule.isMercator, ups[at + 2], across);
        const cover = coverAt(chart, u, v);
        const cap = ups[at + 2] > 0 ? north : south;
        const own = cap ? ease((across - cap.shape.innerRadius) / (cap.shape.radius - cap.shape.innerRadius)) : 1;
        if (own < 1) {
            cap!.add(x, y, 1 - own, sum);
        }
        if (own > 0 && cover > 0) {
            const level = levelAt(rule, across);
            const finer = Math.floor(level);
            const inside = Math.max(-0.5, Math.min(v, chart.height - 0.5));
            samplers[finer]?.add(u, inside, own * (finer + 1 - level), sum);
            if (level > finer) {
                samplers[finer + 1]?.add(u, inside, own * (level - finer), sum);
            }
        }
        return cover;
    };
}
