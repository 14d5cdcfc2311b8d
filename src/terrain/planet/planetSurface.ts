import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Box } from "../../core/box.js";
import type { IFootprint } from "../../core/edits/brushes.js";
import type { IVector, MapPoint } from "../../core/mapping.js";
import { angleOver, capToRef } from "../../core/planet/cap.js";
import { faceCount } from "../../core/planet/cube.js";
import { dropOntoFacet } from "../../core/planet/facet.js";
import { layFootprints } from "../../core/planet/footprints.js";
import { PlanetEditLayers } from "../../core/planet/planetEditLayers.js";
import { FloodedQuery, PlanetQuery } from "../../core/planet/planetQuery.js";
import { PlanetRay } from "../../core/planet/planetRay.js";
import { PlanetSplineSpace } from "../../core/planet/planetSplineSpace.js";
import type { Source } from "../../core/source.js";
import { PlanetNodeMapping } from "../../runtime/planet/planetNodeMapping.js";
import { Surface, type IGround, type RayCaster } from "../surface/surface.js";
import { placeOfBrush } from "./planetBrush.js";
import { readSplinePoint, writeSplinePoint } from "./planetSplinePoint.js";

const up = new Float64Array(3);
const planetsOf = new WeakMap<Scene, PlanetSurface[]>();

/** The ground of a planet, whose heights count from its ellipsoid. */
export class PlanetSurface extends Surface {
    public override readonly faceCount = faceCount;
    declare public readonly query: PlanetQuery;

    public override readonly splinePoints = {
        read: (point: object, name: string) => readSplinePoint(point, name, this.mapping),
        write: writeSplinePoint,
    };

    /** All the planets of its scene. */
    public readonly planets: PlanetSurface[];

    declare protected readonly lastMapping: PlanetNodeMapping;

    private readonly flooded: FloodedQuery;

    public constructor(heights: Source, node: TransformNode, signal: AbortSignal) {
        super(heights, node, 0, signal, PlanetNodeMapping, PlanetEditLayers);
        this.source.splines.space = new PlanetSplineSpace(this.lastMapping.body, this.lastMapping.cube);
        this.flooded = new FloodedQuery(this.source, this.lastMapping, (error) => this.reportThrown(error));
        this.planets = planetsOf.get(this.scene) ?? [];
        planetsOf.set(this.scene, this.planets);
        this.planets.push(this);
        this.own(() => this.planets.splice(this.planets.indexOf(this), 1));
    }

    public override get mapping(): PlanetNodeMapping {
        return this.lastMapping.refresh();
    }

    public override findAt(point: MapPoint): IGround | null {
        const ground = super.findAt(point);
        if (ground) {
            this.query.dropInPlace(ground.point, ground.cell);
        }
        return ground;
    }

    /** A sea is there before any heights are. */
    public override clearanceOf(position: Readonly<IVector>): number {
        const { flooded, mapping } = this;
        const { point, cell } = this.found;
        const height = mapping.toMap(position, point)[2];
        if (!flooded.contains(point) || flooded.isInHole(point)) {
            return NaN;
        }
        flooded.readCellToRef(point, 0, cell);
        const overSea = height < mapping.seaLevel ? height - mapping.seaLevel : NaN;
        return flooded.wasAtHand ? height - flooded.dropInPlace(point, cell)[2] : overSea;
    }

    public override heightOf({ point }: Pick<IGround, "point">): number {
        return point[2];
    }

    public override normalOf(ground: IGround, result = new Vector3()): Vector3 {
        const { mapping } = this;
        if (ground.cell.level > 0) {
            return super.normalOf(ground, result);
        }
        const normal = dropOntoFacet(mapping.body, mapping.cube, ground.cell, ground.point);
        return mapping.turnToWorld(normal, result).normalize();
    }

    public override boxNear(
        position: Readonly<IVector>,
        radius: number,
        face: number,
        result: Box,
        center: MapPoint,
    ): Box {
        const { mapping } = this;
        const height = mapping.placeUnder(position, up);
        if (!capToRef(mapping.cube, up, angleOver(mapping.body, radius, height), face, result).isEmpty) {
            mapping.cube.locate(up, center, face);
        }
        return result;
    }

    public override layBrush(brush: object, radius: number, isSquare: boolean, margin: number): IFootprint[] {
        const { mapping } = this;
        return layFootprints(
            mapping.body,
            mapping.cube,
            { place: placeOfBrush(brush, mapping), radius, isSquare },
            margin,
        );
    }

    public override createCaster(): RayCaster {
        const caster = new PlanetRay(this.flooded, this.lastMapping);
        this.own(() => caster.dispose());
        return (from, along, length) => {
            this.lastMapping.refresh();
            return caster.cast(from, along, length);
        };
    }

    protected override createQuery(_: number, onThrow: (error: Error) => void): PlanetQuery {
        return new PlanetQuery(this.source, this.lastMapping, onThrow);
    }
}
