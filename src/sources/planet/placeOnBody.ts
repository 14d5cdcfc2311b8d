import type { IBody } from "../../core/planet/body.js";
import { DerivedSource } from "../../core/derivedSource.js";
import type { Source } from "../../core/source.js";

/** The body that a source is a map of, if it says. */
export function bodyOf(source: Source): IBody | null {
    return source.body;
}

/** A source as an atlas of a body. The caller disposes the result, which leaves `source` open. */
export function placeOnBody(option: string, source: Source, body: IBody): Source {
    if (source.body?.radius !== body.radius) {
        throw new Error(`The ${option} cannot be placed on a planet.`);
    }
    return new DerivedSource(source);
}
