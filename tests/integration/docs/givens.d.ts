// What the manual's examples may use without declaring it. Any other name in lower case is the reader's own, of any type.
import type * as core from "@babylonjs/core";
import type * as clipmaps from "babylon-clipmaps";
import type * as editor from "babylon-clipmaps/editor";

declare global {
    const BABYLON: typeof core;
    const CLIPMAPS: typeof clipmaps & typeof editor;
    const HavokPhysics: typeof import("@babylonjs/havok").default;
    const engine: core.AbstractEngine;
    const scene: core.Scene;
    const camera: core.FreeCamera;
    const player: core.Mesh;
    const rock: core.Mesh;
    const source: clipmaps.IClipmapSource;
    const heights: clipmaps.IClipmapSource;
    const imagery: clipmaps.IClipmapSource;
    const terrain: clipmaps.ClipmapTerrain;
    const planet: clipmaps.ClipmapPlanet;
    const terrainBlock: clipmaps.ClipmapTerrainBlock;
    const field: clipmaps.GlobalDistanceField;
    const texture: clipmaps.GlobalDistanceFieldTexture;
}
