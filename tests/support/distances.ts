import { createHash } from "node:crypto";

// Distances by equation and by brute force, written apart from the library's own.

// Jest's sandbox makes each look-up of a global slow.
const { abs, atan2, max, min, sqrt, PI } = Math;

export const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const norm = (a) => sqrt(dot(a, a));
export const ahead = (a, b, t) => [a[0] + b[0] * t, a[1] + b[1] * t, a[2] + b[2] * t];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

export const toSphere = (point, center, radius) => norm(minus(point, center)) - radius;

export function toBox(point, halfSize) {
    const beyond = point.map((value, axis) => abs(value) - halfSize[axis]);
    return norm(beyond.map((value) => max(value, 0))) + min(max(...beyond), 0);
}

export function toSegment(point, from, to) {
    const edge = minus(to, from);
    return norm(minus(point, ahead(from, edge, min(1, max(0, dot(minus(point, from), edge) / dot(edge, edge) || 0)))));
}

/** Turns a vector by a unit quaternion. */
export function rotate(vector, rotation) {
    const twist = cross(rotation, vector);
    return ahead(ahead(vector, twist, 2 * rotation[3]), cross(rotation, twist), 2);
}

export function trianglesOf({ positions, indices }) {
    const corners = indices.map((index) => positions.slice(3 * index, 3 * index + 3));
    return Array.from({ length: indices.length / 3 }, (_, at) => corners.slice(3 * at, 3 * at + 3));
}

export function toTriangles(point, triangles) {
    return triangles.reduce((least, [a, b, c]) => {
        const normal = cross(minus(b, a), minus(c, a));
        const isWithin = (from, to) => dot(cross(minus(to, from), minus(point, from)), normal) > 0;
        return isWithin(a, b) && isWithin(b, c) && isWithin(c, a)
            ? min(least, abs(dot(minus(point, a), normal)) / norm(normal))
            : min(least, toSegment(point, a, b), toSegment(point, b, c), toSegment(point, c, a));
    }, Infinity);
}

/** The solid angle of the triangles, in whole spheres: 0 outside a closed mesh, and 1 or more inside. */
export function windingNumber(point, triangles) {
    const angle = triangles.reduce((sum, corners) => {
        const [a, b, c] = corners.map((corner) => minus(corner, point));
        const [la, lb, lc] = [norm(a), norm(b), norm(c)];
        return sum + atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
    }, 0);
    return abs(angle) / (2 * PI);
}

export const randomPoint = (random, reach) => [0, 0, 0].map(() => random.between(-reach, reach));

/** A field with these `[shape, transform]` pairs, complete around a focus. */
export function filled(field, instances, focus = [0, 0, 0]) {
    instances.forEach(([shape, transform]) => field.add(shape, transform));
    field.update(...focus);
    return field;
}

/** Each level's window and a hash of its bytes, so that two fields can be compared bit for bit. */
export function contents(field) {
    return field.grids.map(
        ({ window, data }) =>
            `${window.valid.min} ${window.valid.max} ${createHash("sha1").update(data).digest("hex")}`,
    );
}
