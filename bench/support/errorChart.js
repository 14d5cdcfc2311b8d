const [width, height] = [640, 360];
const plot = { left: 60, right: 440, top: 20, bottom: 310 };
const ticks = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30];
const colors = ["#c2452d", "#2c6fbb", "#2e8b57"];

const text = (x, y, words, anchor = "start") => `<text x="${x}" y="${y}" text-anchor="${anchor}">${words}</text>`;
const line = (points, color, dashes = "none") =>
    `<polyline points="${points.join(" ")}" fill="none" stroke="${color}" stroke-dasharray="${dashes}"/>`;

/** An SVG of each view's errors against `gridSize`, both on logarithmic axes. */
export function errorChart(points, views) {
    const xOf = (at) => plot.left + ((plot.right - plot.left) * at) / (points.length - 1);
    const yOf = (error) =>
        Math.round(
            plot.bottom - ((plot.bottom - plot.top) * Math.log(error / ticks[0])) / Math.log(ticks.at(-1) / ticks[0]),
        );
    const legend = (row, words, ...style) => {
        const y = plot.top + 10 + 22 * row;
        return line([plot.right + 25, y, plot.right + 55, y], ...style) + text(plot.right + 62, y + 4, words);
    };
    const series = (view, key) => points.map(({ errors }, at) => [xOf(at), yOf(errors[view][key])]);
    return [
        `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="sans-serif" font-size="13">`,
        `<rect width="${width}" height="${height}" fill="white"/>`,
        ...ticks.map((tick) => line([plot.left, yOf(tick), plot.right, yOf(tick)], tick === 1 ? "#888" : "#ddd")),
        ...ticks.map((tick) => text(plot.left - 8, yOf(tick) + 4, `${tick} px`, "end")),
        ...points.map(({ gridSize }, at) => text(xOf(at), plot.bottom + 20, gridSize, "middle")),
        text((plot.left + plot.right) / 2, plot.bottom + 40, "gridSize", "middle"),
        `<g stroke-width="2">`,
        ...colors.map((color, view) => line(series(view, "worst"), color) + line(series(view, "rms"), color, "5 4")),
        ...views.map((name, view) => legend(view, name, colors[view])),
        legend(4, "99.9th percentile", "black"),
        legend(5, "RMS", "black", "5 4"),
        "</g></svg>\n",
    ].join("\n");
}
