// Series, because phones' own sines and arc tangents are hundreds of metres off on the Earth.
import { scope } from "../scope.js";

const glsl = scope();

/** A polynomial in `square`, by Horner's rule. */
const series = (terms: number[]): string =>
    terms.map((term) => term.toExponential(8)).reduceRight((inner, term) => `(${term}) + square * (${inner})`);
const factorial = (count: number): number => (count > 1 ? count * factorial(count - 1) : 1);
const alternating = (length: number, divisor: (index: number) => number): number[] =>
    Array.from({ length }, (_, index) => (-1) ** index / divisor(index));

/** What a tangent gains when its angle does, by up to a quarter turn. A small gain keeps all its bits. */
export const tangentGain = glsl`
vec3 clipmapTangentGain(vec3 tangent, vec3 angle) {
    vec3 square = angle * angle;
    vec3 sine = angle * (${series(alternating(6, (index) => factorial(2 * index + 1)))});
    vec3 cosine = ${series(alternating(7, (index) => factorial(2 * index)))};
    return sine * (1.0 + tangent * tangent) / (cosine - tangent * sine);
}`;

/** Two angles of up to a quarter turn, from their opposite and adjacent sides. */
export const angles = glsl`
vec2 clipmapAngles(vec2 opposite, vec2 adjacent) {
    vec2 ofHalf = opposite / (adjacent + sqrt(adjacent * adjacent + opposite * opposite) + 1e-30);
    vec2 ofQuarter = ofHalf / (1.0 + sqrt(1.0 + ofHalf * ofHalf));
    vec2 square = ofQuarter * ofQuarter;
    return 4.0 * ofQuarter * (${series(alternating(8, (index) => 2 * index + 1))});
}`;
