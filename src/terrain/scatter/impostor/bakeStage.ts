import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { columnCount, viewsPerSide } from "../../../core/impostor/layout.js";
import { DisplacedMesh } from "../../../runtime/passes/displacedMesh.js";
import { impostorIndex } from "../../../shaders/impostor/state.js";
import { graftOn } from "../looks/graft.js";
import { isGraph, isPbr } from "../looks/materialKind.js";
import type { IPart } from "../parts.js";
import { bakeCode } from "./bakeCode.js";
import { impostorNames } from "./cardCode.js";
import { faultOfShader, firstFault, type Verdict } from "./shaderFault.js";

/** Copies of a model's parts, outside the scene, and the target that they are drawn into from every view. */
export class BakeStage {
    private readonly target: RenderTargetTexture;
    private readonly camera: Camera;
    private readonly light: HemisphericLight;
    private readonly meshes: DisplacedMesh[];

    /**
     * @param state the impostor's uniforms
     * @param isLinear whether colours are wanted as a PBR material has them
     */
    public constructor(
        name: string,
        scene: Scene,
        parts: readonly IPart[],
        size: number,
        state: Float32Array,
        isLinear: boolean,
    ) {
        // The shaders do not use it, but materials bind one.
        this.camera = new Camera(name, Vector3.Zero(), scene, false);
        scene.removeCamera(this.camera);
        this.light = createLight(name, scene);
        this.meshes = parts.map((part) => {
            const power = 0.5 * 2.2 ** (+isLinear - +isPbr(part.material));
            return copyPart(name, scene, part, passState(scene, state, power));
        });
        this.meshes.forEach(({ lightSources }) => lightSources.splice(0, Infinity, this.light));
        const extent = { width: (columnCount * size) / 2, height: viewsPerSide * size };
        this.target = Object.assign(new RenderTargetTexture(name, extent, scene), {
            activeCamera: this.camera,
            renderList: this.meshes,
            clearColor: new Color4(0, 0, 0, 0),
            noPrePassRenderer: true,
            renderParticles: false,
            customRenderFunction: () => this.meshes.forEach((mesh) => mesh.render(mesh.subMeshes[0], false)),
        });
    }

    /** Whether the shaders and the textures are there. Throws if a shader never will be. */
    public checkIsReady(): boolean {
        for (const { material } of this.meshes) {
            // Its materials wait for tables that it draws only in frames, or when it is asked this.
            Reflect.get(
                material!.pluginManager?.getPlugin("AtmospherePBRMaterialPlugin") ?? {},
                "_atmosphere",
            )?.isReady();
        }
        const isReady = this.target.isReadyForRendering();
        const fault = firstFault(this.meshes.map((mesh) => this.faultOf(mesh)));
        if (fault) {
            throw new Error(fault);
        }
        return isReady && fault === null;
    }

    /** A material tells only the meshes in the scene when it needs another shader. */
    public forgetShaders(): void {
        this.meshes.forEach((mesh) => mesh.resetDrawCache());
    }

    public shows(parts: readonly IPart[]): boolean {
        return parts.every(({ material }, index) => material === this.meshes[index].material);
    }

    public async drawAsync(): Promise<Uint8Array> {
        this.target.render();
        return (await this.target.readPixels()) as Uint8Array;
    }

    public dispose(): void {
        // Now, not after a frame: no scene is ready while its engine holds a shader that has failed.
        this.meshes.forEach((mesh) => mesh.resetDrawCache(undefined, true));
        [this.target, this.camera, ...this.meshes, this.light].forEach((each) => each.dispose());
    }

    private faultOf({ material, subMeshes }: DisplacedMesh): Verdict {
        if (
            isGraph(material) &&
            material["_sharedData"] &&
            !material.buildIsInProgress &&
            !material["_buildWasSuccessful"]
        ) {
            return `The build of its node material "${material.name}" has failed.`;
        }
        const fault = faultOfShader(subMeshes[0]._getDrawWrapper(this.target.renderPassId)?.effect);
        return fault && `The shader of its material "${material!.name}" does not compile. ${fault}`;
    }
}

/** With no light a standard material has no normals. Under an even white one, a graph's colour is its albedo. */
function createLight(name: string, scene: Scene): HemisphericLight {
    const { meshes } = scene;
    // A new light lights all of a scene's meshes, even if it is not added.
    scene.meshes = [];
    const light = new HemisphericLight(name, Vector3.Up(), scene, true);
    scene.meshes = meshes;
    return Object.assign(light, { groundColor: Color3.White(), specular: Color3.Black() });
}

function passState(scene: Scene, state: Float32Array, power: number): Float32Array {
    const { isNDCHalfZRange, useReverseDepthBuffer } = scene.getEngine();
    const scale = (useReverseDepthBuffer ? 1 : -1) * (isNDCHalfZRange ? 0.5 : 1);
    const values = state.slice();
    values.set([scale, isNDCHalfZRange ? 0.5 : 0, +useReverseDepthBuffer, power], 4 * impostorIndex.pass);
    return values;
}

function copyPart(name: string, scene: Scene, part: IPart, state: Float32Array): DisplacedMesh {
    const mesh = new DisplacedMesh(name, scene);
    scene.removeMesh(mesh);
    mesh._displacement = {
        key: "impostorBake",
        code: bakeCode,
        bind: (effect) => effect.setFloatArray4(impostorNames.state, state),
        graft: (material) => graftOn(material, mesh._displacement),
    };
    part.vertexData.applyToMesh(mesh);
    const { sideOrientation, hasVertexAlpha, useVertexColors } = part.mesh;
    Object.assign(mesh, { sideOrientation, hasVertexAlpha, useVertexColors, applyFog: false, material: part.material });
    const views = Array.from({ length: columnCount * viewsPerSide }, () => [...Matrix.IdentityReadOnly.m]);
    mesh.doNotSyncBoundingInfo = true;
    mesh.thinInstanceSetBuffer("matrix", Float32Array.from(views.flat()));
    return mesh;
}
