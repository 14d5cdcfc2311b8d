import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Source } from "../core/source.js";
import type { IShaderFunction, Substitutes } from "../shaders/shaderFunction.js";
import type { Charts, IChartOutput, IDrawnChart } from "./chart.js";
import type { INodeMapping } from "./nodeMapping.js";

/** The shaders of ground that is not a plane. */
export interface IShapeCode {
    readonly substitutes: Substitutes;
    readonly functions: Readonly<
        Record<"lonLat" | "seaDepth" | "overSea" | "flatten" | "alongCube" | "levelAxes", IShaderFunction>
    >;
}

export interface IChartOptions {
    readonly name: string;
    readonly scene: Scene;
    readonly source: Source;
    readonly mapping: INodeMapping;
    readonly stackSize: number;
    readonly output: IChartOutput;
    /** Those of the same view's heights, for a map that lies over them. */
    readonly ground?: Charts;
    readonly drawn?: readonly IDrawnChart[];
}

/** What views and shaders need to know of ground that is not a plane. Only a planet's users bundle one. */
export interface IShape {
    readonly code: IShapeCode;
    /** The index of the chart being drawn, or −1 between draws. */
    drawn: number;
    createMapping(source: Source, scene: Scene, node: TransformNode): INodeMapping;
    createCharts(options: IChartOptions): Charts;
}
