// In degrees, columns crowd towards a pole. Read as they are, the steps between them would be walls that fan out from it.
import { ChartLevel, type IWindow } from "../../drape/chartLevel.js";
import type { IChart } from "../../drape/chart.js";
import { latitudeAt, type IGraticule } from "./globeRule.js";

/** Columns may be this many times as close as rows before they are averaged. */
const mostCrowding = 3;

/** How many columns to each side a row of a level is averaged over. */
function evenReach({ hasPoints, wraps }: IChart, graticule: IGraticule, level: number, row: number): number {
    if (!hasPoints || !wraps || graticule.isMercator) {
        return 0;
    }
    const across = Math.cos(latitudeAt(graticule, row * 2 ** level));
    const crowding = graticule.perLongitude / graticule.perNorthing / Math.max(across, 1e-9);
    return Math.max(0, (crowding - mostCrowding) / 2);
}

/** The window with the columns that its rows are averaged over. */
export function widened(window: IWindow, chart: IChart, graticule: IGraticule): IWindow {
    const { level, bottom, rows } = window;
    const reach = Math.ceil(
        Math.max(...[bottom, bottom + rows - 1].map((row) => evenReach(chart, graticule, level, row))),
    );
    const turn = new ChartLevel(chart, level).columns;
    const columns = Math.min(window.columns + 2 * reach, turn);
    return { ...window, left: columns < turn ? (window.left - reach + turn) % turn : 0, columns };
}

/** Averages the heights of a window that was `widened`, in place. */
export function evenRows(
    { level, bottom, rows, columns, samples }: IWindow,
    chart: IChart,
    graticule: IGraticule,
): void {
    const turn = new ChartLevel(chart, level).columns;
    const sums = new Float64Array(columns + 1);
    for (let row = 0; row < rows; row++) {
        const reach = Math.min(evenReach(chart, graticule, level, bottom + row), (turn - 1) / 2);
        if (reach > 0) {
            const heights = samples!.subarray(row * columns, (row + 1) * columns);
            // Counting from the first keeps level ground exactly level.
            const first = heights[0];
            heights.forEach((height, at) => (sums[at + 1] = sums[at] + (height - first)));
            const sumTo = (end: number): number => {
                const turns = Math.floor(end / columns);
                const within = end - turns * columns;
                const at = Math.min(within | 0, columns - 1);
                return turns * sums[columns] + sums[at] + (within - at) * (sums[at + 1] - sums[at]);
            };
            for (let at = 0; at < columns; at++) {
                heights[at] = first + (sumTo(at + 1 + reach) - sumTo(at - reach)) / (2 * reach + 1);
            }
        }
    }
}
