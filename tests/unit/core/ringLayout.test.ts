import { expect, test } from "@jest/globals";
import { ComputeMorphFactor } from "../../../src/core/arithmetic.js";
import { Box } from "../../../src/core/box.js";
import { isInHole, RingLayout, rowPadding } from "../../../src/core/ringLayout.js";
import { floatPoints } from "../../../src/core/sampleFormat.js";
import { StackLayout } from "../../../src/core/stackLayout.js";
import { seeded } from "../../support/random.js";

const random = seeded(5);
const focuses = [0, -1, 0.5, -0.5, 2 ** 30 + 0.25, ...Array.from({ length: 40 }, () => random.between(-300, 300))];

test.each([15, 63, 255])("at gridSize %d a ring's pieces tile it, around exactly the ring inside", (gridSize) => {
    const layout = new RingLayout(gridSize);
    focuses.forEach((x, index) => {
        const focus = [x, focuses.at(-index)];
        const cell = focus.map(Math.floor);
        const [whole, hole] = [new Box(), new Box()];
        const cut = (axis, index) => layout.corner(cell[axis]) + layout.cut(index, layout.holeShift(cell[axis]));
        let cells = 0;
        for (let piece = 0; piece < 16; piece++) {
            const [column, row] = [piece % 4, piece >> 2];
            const box = new Box().set(cut(0, column), cut(1, row), cut(0, column + 1), cut(1, row + 1));
            expect(Math.max(box.size(0), box.size(1))).toBeLessThanOrEqual(2 * layout.patchSize);
            cells += box.cellCount;
            whole.encloseInPlace(box);
            hole.encloseInPlace(isInHole(column, row) ? box : new Box());
        }
        const inner = focus.map((at) => layout.corner(Math.floor(2 * at)));
        expect([cells, whole.cellCount]).toEqual([(gridSize - 1) ** 2, (gridSize - 1) ** 2]);
        expect([...whole.min].map((at) => Math.abs(at % 2))).toEqual([0, 0]);
        expect([...hole.min, ...hole.max]).toEqual(
            [...inner, ...inner.map((at) => at + gridSize - 1)].map((at) => at / 2),
        );

        const factorAt = (x) => ComputeMorphFactor([x, focus[1]], focus, layout.radius);
        expect([whole.min[0], hole.min[0], hole.max[0], whole.max[0]].map(factorAt)).toEqual([1, 0, 0, 1]);
    });
});

test.each([7, 64, 100, 4095, NaN, "63"])("gridSize %p is refused", (gridSize) => {
    expect(() => new RingLayout(gridSize)).toThrow(/gridSize must be one less than a power of two/);
});

test.each([15, 63, 255])(
    "at gridSize %d, the patch has each cell's two triangles once, all wound one way",
    (gridSize) => {
        const layout = new RingLayout(gridSize);
        const stride = layout.patchSize + rowPadding;
        const indices = layout.patchIndices();
        const triangles = Array.from({ length: indices.length / 3 }, (_, at) => {
            const corners = indices.slice(3 * at, 3 * at + 3);
            const first = corners.indexOf(Math.min(...corners));
            return String([0, 1, 2].map((step) => corners[(first + step) % 3]));
        });
        const expected = Array.from({ length: layout.patchSize ** 2 }, (_, cell) => {
            const low = Math.floor(cell / layout.patchSize) * stride + (cell % layout.patchSize);
            return [String([low, low + 1, low + stride + 1]), String([low, low + stride + 1, low + stride])];
        });
        expect(triangles.sort()).toEqual(expected.flat().sort());
    },
);

test.each([63, 127, 255, 511, 2047])(
    "at gridSize %d, the narrowest stack shows a level alone until its ring morphs",
    (gridSize) => {
        const { reach, band } = new StackLayout(
            { format: floatPoints, width: Infinity, height: Infinity },
            gridSize + 1,
            2,
        );
        const morphAt = (x) => ComputeMorphFactor([x, 0], [0, 0], new RingLayout(gridSize).radius);
        expect(morphAt(reach - band + 0.01)).toBeGreaterThan(0);
    },
);
