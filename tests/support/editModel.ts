// What a terrain's edits should do, on plain arrays, with a whole copy for each step of undo. World x and z are indices
// less `half`.

export const paints = ["rock", "sand"];

const copy = (state) => ({
    ...Object.fromEntries(["heights", "holes", ...paints].map((name) => [name, state[name].slice()])),
    hasNewHeights: state.hasNewHeights,
});

export class EditModel {
    done = [];
    undone = [];
    /** `null` outside a stroke, and otherwise whether it has a step yet. */
    strokeHasStep = null;

    constructor(side, heightAt) {
        Object.assign(this, { side, half: (side - 1) / 2 });
        const zeros = () => new Float64Array(side * side);
        this.untouched = { heights: zeros().map((_, at) => heightAt(...this.pointOf(at))), hasNewHeights: false };
        ["holes", ...paints].forEach((name) => (this.untouched[name] = zeros()));
        this.state = this.untouched;
    }

    get isEdited() {
        return this.state.hasNewHeights || ["holes", ...paints].some((name) => this.state[name].some(Boolean));
    }

    raise(brush, amount) {
        this.change({ heights: (old, x, z) => old + weigh(brush, x, z) * amount });
    }

    lower(brush, amount) {
        this.raise(brush, -amount);
    }

    flattenAsync(brush, y, strength) {
        this.change({ heights: (old, x, z) => old + strength * weigh(brush, x, z) * (y - old) });
    }

    smoothAsync(brush, strength) {
        const { side, half, state } = this;
        const at = (x, z) => state.heights[(z + half) * side + x + half];
        const row = (x, z) => at(x - 1, z) + 2 * at(x, z) + at(x + 1, z);
        this.change({
            heights(old, x, z) {
                const weight = strength * weigh(brush, x, z);
                return weight ? old + weight * ((row(x, z - 1) + 2 * row(x, z) + row(x, z + 1)) / 16 - old) : old;
            },
        });
    }

    setHeightsAsync({ x: left, z: bottom, columns }, heights) {
        const isInside = (x) => x >= left && x < left + columns;
        this.change({
            heights: (old, x, z) => (isInside(x) ? heights[(z - bottom) * columns + x - left] : old) ?? old,
        });
    }

    cutHole(brush, value = 1) {
        const isCentre = (x, z) => x === Math.floor(brush.x) && z === Math.floor(brush.z);
        const isUnder = (x, z) => isCentre(x, z) || weigh({ ...brush, hardness: 1 }, x + 0.5, z + 0.5) > 0;
        this.change({ holes: (old, x, z) => (isUnder(x, z) ? value : old) });
    }

    fillHole(brush) {
        this.cutHole(brush, 0);
    }

    paint(brush, layer, strength) {
        const towards = (wanted) => (old, x, z) => {
            const share = Math.fround(old + strength * weigh(brush, x, z) * (wanted - old));
            return share < old && share < 1 / 256 ? 0 : share;
        };
        this.change(Object.fromEntries(paints.map((name) => [name, towards(+(name === layer))])));
    }

    erasePaint(brush, strength) {
        this.paint(brush, null, strength);
    }

    beginStroke() {
        this.strokeHasStep = false;
    }

    endStroke() {
        this.strokeHasStep = null;
    }

    undo() {
        this.travel(this.done, this.undone);
    }

    redo() {
        this.travel(this.undone, this.done);
    }

    clear() {
        this.loadAsync({ state: this.untouched, isEdited: false });
    }

    saveAsync() {
        return { state: this.state, isEdited: this.isEdited };
    }

    loadAsync({ state, isEdited }, { undoable = true } = {}) {
        if (!undoable) {
            Object.assign(this, { state, done: [], undone: [] });
            this.strokeHasStep &&= false;
        } else if (isEdited || this.isEdited) {
            this.step(state);
        }
    }

    pointOf(at) {
        return [(at % this.side) - this.half, Math.floor(at / this.side) - this.half];
    }

    change(rules) {
        const next = copy(this.state);
        let isChanged = false;
        for (const [name, newValue] of Object.entries(rules)) {
            this.state[name].forEach((old, at) => {
                next[name][at] = newValue(old, ...this.pointOf(at));
                isChanged ||= next[name][at] !== old;
            });
        }
        if (isChanged) {
            this.step({ ...next, hasNewHeights: next.hasNewHeights || "heights" in rules });
        }
    }

    step(state) {
        if (!this.strokeHasStep) {
            this.done.push(this.state);
        }
        Object.assign(this, { state, undone: [], strokeHasStep: this.strokeHasStep === null ? null : true });
    }

    travel(from, to) {
        this.strokeHasStep &&= false;
        if (from.length > 0) {
            to.push(this.state);
            this.state = from.pop();
        }
    }
}

function weigh({ x: centerX, z: centerZ, radius, hardness, shape }, x, z) {
    const across = Math.abs(x - centerX);
    const along = Math.abs(z - centerZ);
    if (across > radius || along > radius) {
        return 0;
    }
    const distance = (shape === "square" ? Math.max(across, along) : Math.hypot(across, along)) / radius;
    const fade = distance <= hardness ? 1 : Math.max(0, (1 - distance) / (1 - hardness));
    return fade * fade * (3 - 2 * fade);
}
