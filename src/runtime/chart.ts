import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../core/box.js";
import { ClipStack } from "../core/clipStack.js";
import type { Demand } from "../core/demand.js";
import type { LevelFade } from "../core/levelFade.js";
import type { IVector, Mapping, MapPoint } from "../core/mapping.js";
import type { Source } from "../core/source.js";
import type { StackLayout } from "../core/stackLayout.js";
import type { IStackOutput } from "../core/stackWriter.js";
import { BoundsList, type IBoundsList } from "./boundsList.js";
import type { IStackTextures } from "./stackTextures.js";
import { StackUniforms } from "./stackUniforms.js";

/** Where a chart's faults and its count of uploaded bytes go. */
export interface IChartOutput extends Pick<IStackOutput, "onError" | "onThrow"> {
    count(bytes: number): void;
}

/** What a chart is made of, where its levels are drawn and not uploaded. */
export interface IDrawnChart {
    readonly source: Source;
    readonly layout: StackLayout;
    readonly textures: IStackTextures;
}

/** One flat sheet of a texture clipmap: all of a flat source, or one face of a planet. */
export class Chart {
    public readonly stack: ClipStack;
    public readonly uniforms: StackUniforms;
    /** The sample of the clipmap's source from which the chart counts. */
    public readonly corner: readonly number[] = [0, 0];
    /** The ground that it stands for, with `max` included. */
    public readonly extent: Box;

    public constructor(
        public readonly source: Source,
        public readonly mapping: Mapping,
        public readonly demand: Demand,
        public readonly textures: IStackTextures,
        { count, ...faults }: IChartOutput,
        Fade?: new () => LevelFade,
    ) {
        this.stack = new ClipStack(source, demand, { ...textures.createOutput(count), ...faults }, Fade);
        this.uniforms = new StackUniforms(source, this.stack, mapping);
        const first = source.width < Infinity ? 0 : -Infinity;
        this.extent = new Box().set(first, first, source.width - 1, source.height - 1);
    }

    /** Lays the chart out on a plane that it shares with the ground's other maps. */
    public get sheet(): Mapping {
        return this.mapping;
    }

    /** Where the focus would be, for a point of the world. */
    public locate(point: Readonly<IVector>, result: MapPoint): MapPoint {
        return this.mapping.toMap(point, result);
    }

    /** The place of a point of the world in the clipmap's source, if this chart's grid went on that far. */
    public project(point: Readonly<IVector>, result: MapPoint): MapPoint {
        return this.mapping.toMap(point, result);
    }

    public updateUniforms(anisotropy: number): void {
        this.uniforms.update(anisotropy);
    }

    /** Readies the uniforms for a camera's floating origin. The result is the anchor's place, and is reused. */
    public placeAnchor(offset: Readonly<IVector>): Readonly<IVector> {
        return this.uniforms.placeAnchor(offset);
    }

    /** The same, for other uniforms of this chart: those of a draw into a cache, which has its own anchor in the heights. */
    public placeDraw(
        uniforms: StackUniforms,
        offset: Readonly<IVector>,
        ...onPlanet: [anchor: ArrayLike<number>, seesWindows: boolean]
    ): Readonly<IVector>;
    public placeDraw(uniforms: StackUniforms, offset: Readonly<IVector>): Readonly<IVector> {
        return uniforms.placeAnchor(offset);
    }

    /** For boxes of the chart's samples. */
    public createBounds(capacity: number): IBoundsList {
        return new BoundsList(capacity, this.mapping);
    }

    /** Sends what shaders need to know of the ground's shape, if it is not a plane. */
    public bindShape?(effect: Effect, offset: Readonly<IVector>, finestRing: number): void;

    /** The same for a draw into a cache. With `isLocal`, positions count from the anchor. */
    public bindShapeAt?(effect: Effect, anchor: ArrayLike<number>, isLocal: boolean): void;
}

const hasSettled = ({ stack }: Chart): boolean => stack.isSettled;

/** All the charts of a texture clipmap. A flat source has one. */
export class Charts {
    /** The one that the focus is on. */
    public home: Chart;

    public constructor(public readonly all: readonly Chart[]) {
        this.home = all[0];
    }

    /** The one being drawn. Between draws, that is `home`. */
    public get current(): Chart {
        return this.home;
    }

    /** The stack whose next level to fill is the coarsest. */
    public get busiest(): ClipStack {
        let { stack } = this.home;
        for (let index = 0; index < this.all.length; index++) {
            stack = this.all[index].stack.nextLevel > stack.nextLevel ? this.all[index].stack : stack;
        }
        return stack;
    }

    public get isSettled(): boolean {
        return this.all.every(hasSettled);
    }

    /** The one that a point of the world is over. */
    public under?(point: Readonly<IVector>): Chart;

    /** Starts a frame. The other charts get the settings of `home`'s demand. */
    public moveTo(focus: MapPoint): void {
        this.home.demand.moveTo(focus);
    }

    /** Ends a frame. */
    public present(step: number): void {
        this.home.stack.present(step);
    }

    /** Of a point of the clipmap's source. */
    public toUV(point: ArrayLike<number>): Vector2 {
        const { uvShift, virtualSize } = this.home.stack.layout;
        return new Vector2((point[0] + uvShift) / virtualSize[0], (point[1] + uvShift) / virtualSize[1]);
    }
}
