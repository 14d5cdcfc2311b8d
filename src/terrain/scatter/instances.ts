import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../core/box.js";
import { check } from "../../core/checks.js";
import { DerivedSource } from "../../core/derivedSource.js";
import type { LayerCover } from "../../core/layers/layerCover.js";
import { createMapPoint } from "../../core/mapping.js";
import { Cube } from "../../core/planet/cube.js";
import { Ground, type ILayerChoice } from "../../core/scatter/ground.js";
import type { DensityInput } from "../../core/scatter/inputs.js";
import { Lattice } from "../../core/scatter/lattice.js";
import { samplesAround } from "../../core/scatter/needs.js";
import type { Placement } from "../../core/scatter/placement.js";
import { Placer, type IScatterChanges } from "../../core/scatter/placer.js";
import type { CompleteRules } from "../../core/scatter/rules.js";
import { channelCount, type Source } from "../../core/source.js";
import { ResidentSource } from "../../sources/residentSource.js";
import type { Surface } from "../surface/surface.js";

/** One of a scatter's instances, in the world, at its full size. */
export interface IScatterInstance {
    /** The same on any machine and by any path, for one `seed`, `density`, `range` and `clumping`. With others it names none. */
    readonly id: string;
    /** Its foot, on the ground that queries give. */
    readonly position: Vector3;
    readonly rotationQuaternion: Quaternion;
    readonly scale: number;
}

/** What decides a scatter's instances, besides the ground. */
export interface IInstanceRules {
    readonly rules: CompleteRules;
    readonly layerNames: readonly string[];
    readonly density: DensityInput | null;
    readonly avoided: readonly { readonly instances: ScatterInstances; readonly distance: number }[];
}

/** A source whose finest level takes no more than this is loaded at that level wherever instances are. */
const cheapBytes = 17e6;
const mostListed = 5e6;
/** The side, in samples, of what is loaded at a time. */
const loadSide = 512;

const [matrix, way] = [new Matrix(), new Vector3()];

/** All the instances of a scatter, wherever they are. Needs no view and no frame. */
export class ScatterInstances {
    public changes: IScatterChanges | null = null;

    private readonly lattice: Lattice;
    private readonly faces: Box[];
    private made: Placer | undefined;
    /** What `made` is for. */
    private cover: LayerCover | null = null;
    private readonly others: (Placer | null)[] = [];

    /** @param signal ends with the scatter */
    public constructor(
        private readonly surface: Surface,
        private readonly options: IInstanceRules,
        private readonly signal: AbortSignal,
    ) {
        const { first, last, source } = surface.query;
        this.lattice = new Lattice(options.rules);
        this.faces = Array.from({ length: surface.faceCount }, (_, face) =>
            source.body
                ? Cube.Of(source).boxToRef(face, 0, 0, false, new Box())
                : new Box().set(first, first, last[0], last[1]),
        );
    }

    /** False once the scatter is disposed, and while the terrain lacks the layers that it stands on. */
    public get hasAny(): boolean {
        return !this.signal.aborted && (this.options.layerNames.length === 0 || !!this.surface.cover);
    }

    /** For the terrain as it is now. Density and slope are measured in the world, so a change of scale makes a new one. */
    public get placer(): Placer {
        const { made, others, surface } = this;
        const { rules, layerNames, density, avoided } = this.options;
        const { mapping, query } = surface;
        const cover = layerNames.length > 0 ? surface.cover : null;
        const before = made?.ground.options.mapping;
        let isGood = !!before?.hasScaleOf(mapping) && before.seaLevel === mapping.seaLevel;
        for (let index = 0; index < avoided.length; index++) {
            const { instances } = avoided[index];
            const other = instances.hasAny ? instances.placer : null;
            isGood &&= other === others[index];
            others[index] = other;
        }
        if (isGood && cover === this.cover && this.changes === made!.changes) {
            return made!;
        }
        const layers = (this.cover = cover) && chooseLayers(cover!, layerNames);
        const options = { query, mapping: mapping.clone(), faces: this.faces, layers, density, isCheap };
        const kept = avoided.flatMap(({ distance }, at) => (others[at] ? [{ placer: others[at], distance }] : []));
        return (this.made = new Placer(rules, this.lattice, new Ground(rules, options), kept, this.changes));
    }

    /** Those within `radius` of the upright line through a point that the finest data at hand is sure of. */
    public near(center: Vector3, radius: number): IScatterInstance[] {
        const found: IScatterInstance[] = [];
        for (const area of this.areasNear(center, radius)) {
            this.gather(area, center, radius, found);
        }
        return found;
    }

    /** All of them, for which the finest data is loaded a part at a time. */
    public async nearAsync(point: Vector3, radius: number): Promise<IScatterInstance[]> {
        const { surface, signal } = this;
        const areas = this.areasNear(point, radius);
        const [center, found] = [new Vector3(point.x, point.y, point.z), [] as IScatterInstance[]];
        const side = loadSide * 2 ** Math.min(this.placer.needs.exactLevel, 0);
        for (const whole of areas) {
            await surface.source.whenChangedAsync(samplesAround(whole, 0, new Box()), signal);
            for (let y = whole.min[1]; y < whole.max[1]; y += side) {
                for (let x = whole.min[0]; x < whole.max[0]; x += side) {
                    const area = new Box().set(x, y, x + side, y + side).intersectInPlace(whole);
                    const gather = (): void => this.gather(area, center, radius, found);
                    await this.placer.needs.withFinestAsync(area, signal, gather, surface.report);
                }
            }
        }
        signal.throwIfAborted();
        return found;
    }

    /** A generated instance, if the finest data at hand is sure of it. */
    public find(id: string): IScatterInstance | null {
        const numbers = this.hasAny ? this.lattice.parseId(id) : null;
        const found = numbers && this.placer.find(numbers[0], numbers[1], numbers[2]);
        return found && this.toInstance(found);
    }

    public toInstance(found: Placement): IScatterInstance {
        const { surface } = this;
        const { mapping } = surface;
        const { point, rotation, size } = found;
        const position = mapping.toWorld(surface.findAt(point)?.point ?? point, new Vector3());
        for (let axis = 0; axis < 3; axis++) {
            const { x, y, z } = mapping.tiltInPlace(point, way.set(+(axis === 0), +(axis === 1), +(axis === 2)));
            matrix.setRowFromFloats(axis, x, y, z, 0);
        }
        const rotationQuaternion = Quaternion.FromRotationMatrix(matrix).multiply(Quaternion.FromArray(rotation));
        return { id: this.lattice.idOf(found), position, rotationQuaternion, scale: size };
    }

    private areasNear(center: Vector3, radius: number): Box[] {
        const most = Math.floor(Math.sqrt(mostListed / (Math.PI * this.options.rules.density)));
        check(Number.isFinite(center?.x + center?.y + center?.z), "center", "a finite Vector3", center);
        check(radius >= 0 && radius <= most, "radius", `from 0 to ${most}, which holds five million instances`, radius);
        // On a planet, a line passes nearer to low ground than to the point.
        const reach = radius * (this.surface.source.body ? 1.1 : 1);
        return this.faces
            .map((face, at) =>
                this.surface.boxNear(center, reach, at, new Box(), createMapPoint()).intersectInPlace(face),
            )
            .filter((area) => !area.isEmpty && this.hasAny);
    }

    private gather(area: Box, center: Vector3, radius: number, result: IScatterInstance[]): void {
        // The layers may have gone while the data was loaded.
        if (!this.hasAny) {
            return;
        }
        const { mapping } = this.surface;
        const up = mapping.upToRef(center, new Vector3());
        this.placer.visit(area, (found) => {
            mapping.toWorld(found.point, way).subtractInPlace(center);
            if (Vector3.CrossToRef(way, up, way).lengthSquared() <= radius * radius) {
                result.push(this.toInstance(found));
            }
        });
    }
}

function chooseLayers(cover: LayerCover, names: readonly string[]): ILayerChoice {
    return { cover, mask: cover.names.reduce((bits, name, index) => bits | (+names.includes(name) << index), 0) };
}

function isCheap(source: Source): boolean {
    const sampleBytes = source.kind === "imagery" ? 4 : 4 * channelCount(source.kind);
    let own = source;
    while (own instanceof DerivedSource && own.refinement.levels === 0) {
        own = own.base;
    }
    return own instanceof ResidentSource || source.width * source.height * sampleBytes <= cheapBytes;
}
