export const holeNames = { prefix: "clipmapHole", grid: "clipmapHoleGrid", table: "clipmapHoleTable" };
