import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Box } from "../core/box.js";
import { clamp } from "../core/clamp.js";
import type { Source } from "../core/source.js";
import { rowPadding, type RingLayout } from "../core/ringLayout.js";
import type { IRingNames } from "../shaders/rings.js";
import { setBounds } from "./boundsList.js";
import { ClipmapManager } from "./clipmapManager.js";
import { HoleTexture } from "./holeTexture.js";
import type { DisplacedMesh } from "./passes/displacedMesh.js";
import { RingDisplacement } from "./ringDisplacement.js";
import type { Rings } from "./rings.js";
import type { IShape } from "./shape.js";
import type { TextureClipmap } from "./textureClipmap.js";

interface IRingView {
    /** One for each chart. */
    readonly allRings: readonly Rings[];
    /** Those of the chart being drawn. */
    readonly rings: Rings;
}

const ringMeshes = new WeakMap<AbstractMesh, RingMesh>();
const box = new Box(3);

/** The one mesh that draws the rings of all of a terrain's views, as blocks find it. */
export class RingMesh {
    public readonly heights: TextureClipmap;
    public readonly displacement: RingDisplacement;

    /** In the last pass: instances of the patch, and pieces that they are of. */
    private patches = 0;
    private pieces = 0;
    private rotationError: Error | undefined;

    /**
     * @param maps the first view's clipmaps, by the names that blocks find them under. Each binds its like in other views.
     * @param current gives the view of the camera being drawn
     */
    public constructor(
        private readonly mesh: DisplacedMesh,
        private readonly layout: RingLayout,
        public readonly maps: ReadonlyMap<string, TextureClipmap>,
        private readonly current: () => IRingView,
        public readonly shape?: IShape,
    ) {
        this.heights = maps.get("heights")!;
        this.displacement = new RingDisplacement(mesh, this, new HoleTexture(mesh, this.heights));
        ringMeshes.set(mesh, this);
        // The blocks place a vertex by its index. With all positions 0, a pass that knows nothing of them draws nothing.
        const vertices = (layout.patchSize + 1) * (layout.patchSize + rowPadding);
        mesh.setVerticesData("position", new Float32Array(3 * vertices));
        // Babylon applies a shadow's normal bias, and a material's textures, only to a mesh that has these.
        mesh.setVerticesData("normal", new Float32Array(3 * vertices));
        mesh.setVerticesData("uv", new Float32Array(2 * vertices));
        mesh.setIndices(layout.patchIndices());
        mesh.alwaysSelectAsActiveMesh = mesh.receiveShadows = mesh.doNotSerialize = true;
        // Babylon binds nothing of a frozen node material that it has just bound for another terrain.
        mesh.onBeforeBindObservable.add(() => mesh.material?.isFrozen && mesh.getScene().resetCachedMaterial());
    }

    public static Of(mesh: AbstractMesh | null | undefined): RingMesh | undefined {
        return mesh ? ringMeshes.get(mesh) : undefined;
    }

    public get bytes(): number {
        const vertices = this.mesh.getTotalVertices();
        return this.displacement.holes.bytes + this.mesh.getTotalIndices() * (vertices > 65535 ? 4 : 2) + 32 * vertices;
    }

    /** Of the last pass. */
    public get stats(): { pieces: number; triangles: number } {
        return { pieces: this.pieces, triangles: 2 * this.layout.patchSize ** 2 * this.patches };
    }

    /** On a planet, culls the faces in turn from the focus's own, and draws each that has anything left. */
    public forEachFace(draw: () => void): void {
        const { allRings, rings } = this.current();
        const home = allRings.indexOf(rings);
        this.patches = this.pieces = 0;
        try {
            for (let turn = 0; turn < allRings.length; turn++) {
                const face = (this.shape!.drawn = (home + turn) % allRings.length);
                if (allRings[face].cull() > 0) {
                    this.patches += allRings[face].pieces.patches;
                    this.pieces += allRings[face].pieces.drawn;
                    draw();
                }
            }
        } finally {
            this.shape!.drawn = -1;
        }
    }

    public bind(effect: Effect, names: IRingNames): void {
        const { rings } = this.current();
        if (!this.shape) {
            this.patches = rings.cull();
            this.pieces = rings.pieces.drawn;
        }
        rings.bind(effect, names);
        // Not `forcedInstanceCount`, for which Babylon expects a matrix for each instance.
        // Babylon takes 0 for "not instanced". A patch of size 0 has no area.
        this.mesh.overridenInstanceCount = Math.max(rings.pieces.patches, 1);
    }

    /** Called before each frame, when every view's rings have been placed. */
    public update(views: readonly IRingView[]): void {
        const { mesh } = this;
        const mapping = this.heights._mapping;
        if (mapping.fault) {
            this.rotationError ??= new Error(`The terrain "${mesh.name}" ${mapping.fault}.`);
            ClipmapManager.Get(mesh.getScene())._report(this.rotationError);
        }
        let hasGap = false;
        box.min.fill(Infinity);
        box.max.fill(-Infinity);
        for (let index = 0; index < views.length; index++) {
            const { allRings } = views[index];
            for (let chart = 0; chart < allRings.length; chart++) {
                hasGap ||= allRings[chart].chart.stack.hasGap;
            }
            if (!this.shape) {
                allRings[0].pieces.enclose(box);
            }
        }
        if (this.shape) {
            this.fitBall();
        } else {
            this.fitBounds();
        }
        this.displacement.update(hasGap);
        const isClockwise = mesh.getScene().useRightHandedSystem !== mapping.isMirrored;
        mesh.sideOrientation = isClockwise
            ? Constants.MATERIAL_ClockWiseSideOrientation
            : Constants.MATERIAL_CounterClockWiseSideOrientation;
    }

    /** A planet's bounding box is that of all of it, and turns with it. */
    private fitBall(): void {
        const { radius } = (this.heights.source as Source).body!;
        const top = clamp(this.heights._viewer!.top, 0, radius);
        const step = radius / 64;
        const reach = Math.ceil((radius + top) / step) * step;
        box.min.fill(-reach);
        box.max.fill(reach);
        setBounds(this.mesh, box);
    }

    /** Keeps the mesh's bounding box around `box`, for shadow generators to fit their depth range to. */
    private fitBounds(): void {
        const { min, max } = box;
        const { m } = this.mesh.getWorldMatrix();
        for (let axis = 0; axis < 3; axis++) {
            const middle = (0.5 * (min[axis] + max[axis]) - m[12 + axis]) / m[5 * axis];
            // In coarse steps, so that a shadow map that is fitted to it does not swim.
            const half = (0.5 * box.size(axis)) / Math.abs(m[5 * axis]);
            const step = 2 ** Math.ceil(Math.log2(half + 1) - 4);
            min[axis] = Math.floor((middle - half) / step) * step;
            max[axis] = Math.ceil((middle + half) / step) * step;
        }
        setBounds(this.mesh, box);
    }
}
