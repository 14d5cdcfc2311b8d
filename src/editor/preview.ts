// The editor's preview has an engine of its own, to which none of the app's clipmaps belong.
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { BoundBlock } from "../blocks/boundBlock.js";
import { ClipmapCacheBlock } from "../blocks/cache/clipmapCacheBlock.js";
import { LayerBlock } from "../blocks/layers/layerBlock.js";
import { ReaderBlock } from "../blocks/readerBlock.js";
import { StackBlock } from "../blocks/stackBlock.js";
import { VolumeBlock } from "../blocks/volumeBlock.js";
import { RingMesh } from "../runtime/ringMesh.js";
import { TextureClipmap } from "../runtime/textureClipmap.js";
import { ClipmapTerrain } from "../terrain/clipmapTerrain.js";
import { addPreviewLayersAsync } from "./previewLayers.js";
import { PreviewSource } from "./previewSource.js";
import { previewVolume } from "./previewVolume.js";

interface IStandIns {
    terrain: ClipmapTerrain;
    imagery: TextureClipmap;
}

const largestCache = 256;
const standIns = new WeakMap<Scene, IStandIns>();

export function needsTerrain(block: NodeMaterialBlock): boolean {
    return block instanceof StackBlock && !(block instanceof ReaderBlock);
}

/** Takes the preview's copy of `original` while it is still empty, and sees that it has something to draw. */
export function preparePreview(copy: NodeMaterial, original: NodeMaterial): void {
    const compileAsync = copy.forceCompilationAsync.bind(copy);
    const shown = Promise.resolve().then(() => showAsync(copy, original, compileAsync));
    // The editor compiles for its own meshes, which have no rings.
    copy.forceCompilationAsync = async (mesh) => ((await shown) || RingMesh.Of(mesh) ? undefined : compileAsync(mesh));
    shown.catch(() => {});
}

/** Resolves to whether the preview now shows a terrain in place of the editor's meshes. */
async function showAsync(
    copy: NodeMaterial,
    original: NodeMaterial,
    compileAsync: (mesh: AbstractMesh) => Promise<void>,
): Promise<boolean> {
    const scene = copy.getScene();
    if (!standIns.has(scene) && !copy.attachedBlocks.some((block) => block instanceof BoundBlock)) {
        return false;
    }
    await whenBuiltAsync(copy);
    const caches = copy.attachedBlocks.filter((block) => block instanceof ClipmapCacheBlock);
    // A cache is drawn anew at each edit, and for a small picture.
    if (caches.some(({ stackSize }) => stackSize > largestCache)) {
        caches.forEach((cache) => (cache.stackSize = Math.min(cache.stackSize, largestCache)));
        copy.build();
        await whenBuiltAsync(copy);
    }
    // Only a block that reaches an output is built, and has names for its ports.
    const isTerrain = copy.attachedBlocks.some(
        (block) => needsTerrain(block) && block.outputs[0].associatedVariableName,
    );
    const { terrain, imagery } = standInsOf(scene);
    const [ground] = terrain.meshes;
    const others = scene.meshes.filter((mesh) => mesh !== ground && !mesh.infiniteDistance);
    // As large as the editor's mesh, to which the camera is fitted.
    const radius = Math.max(1, ...others.map((mesh) => mesh.getBoundingInfo().boundingBox.extendSizeWorld.x));
    ground.scaling.set(radius, radius / 7000, radius);
    for (const block of copy.attachedBlocks.filter((each) => each instanceof ReaderBlock)) {
        const real = block._findClipmap(original.getBindedMeshes()[0], original.getScene());
        const hasHeights = real ? real.source.kind === "heights" : isTerrain && block.name !== "imagery";
        block.clipmap = hasHeights ? terrain.heightClipmap : imagery;
    }
    for (const block of copy.attachedBlocks.filter((each) => each instanceof VolumeBlock)) {
        block.clipmap = previewVolume(block, scene, radius);
    }
    if (copy.attachedBlocks.some((block) => block instanceof LayerBlock)) {
        await addPreviewLayersAsync(terrain);
    }
    if (isTerrain) {
        await compileAsync(ground);
        terrain.material = copy;
    }
    ground.isVisible = isTerrain;
    others.forEach((mesh) => (mesh.isVisible = !isTerrain));
    // The editor is about to put the copy on its meshes, where even hidden it would keep the scene from being ready.
    setTimeout(() => [ground, ...others].forEach((mesh) => mesh.isVisible || (mesh.material = null)));
    return isTerrain;
}

async function whenBuiltAsync(material: NodeMaterial): Promise<void> {
    if (material.buildIsInProgress) {
        await new Promise((resolve) => material.onBuildObservable.addOnce(resolve));
    }
}

function standInsOf(scene: Scene): IStandIns {
    const known = standIns.get(scene);
    // The editor disposes every mesh when it changes its own.
    if (known && !known.terrain.isDisposed) {
        return known;
    }
    const heights = new PreviewSource("heights");
    // Its default material is a node material, and would be taken for a copy of the graph.
    const material = new StandardMaterial("preview", scene);
    const terrain = new ClipmapTerrain("preview", scene, { heights, gridSize: 31, material });
    terrain.meshes[0].isVisible = false;
    const source = new PreviewSource("imagery");
    const imagery = known?.imagery ?? new TextureClipmap("preview", scene, { source, stackSize: 64 });
    imagery._mapping.node = terrain.meshes[0];
    terrain.focus = imagery.focus = new Vector3();
    standIns.set(scene, { terrain, imagery });
    return { terrain, imagery };
}
