import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { VolumeBlock } from "../blocks/volumeBlock.js";
import { GlobalDistanceField } from "../core/distanceField/globalDistanceField.js";
import { CreateSphereShape } from "../core/distanceField/shapes.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { GlobalDistanceFieldTexture } from "../runtime/distanceField/globalDistanceFieldTexture.js";
import type { StreamedObject } from "../runtime/streamedObject.js";
import { VoxelClipmap } from "../runtime/voxel/voxelClipmap.js";

type VolumeClass = new (name: string, scene: Scene, options: object) => StreamedObject;

const classes = { voxels: VoxelClipmap, field: GlobalDistanceFieldTexture };

/** The preview's volume of the kind that a block reads: a ring of balls over a mesh of this radius. */
export function previewVolume(block: VolumeBlock<StreamedObject>, scene: Scene, radius: number): StreamedObject {
    const volumeClass = classes[block["_part"]] as VolumeClass;
    const name = `preview ${radius}`;
    const known = ClipmapManager.Get(scene)._find(volumeClass, name);
    if (known) {
        return known;
    }
    const ball = radius / 4;
    const centers = [0, 1, 2, 3, 4].map((index) =>
        [0.7 * Math.cos(1.26 * index), 0.3, 0.7 * Math.sin(1.26 * index)].map((share) => share * radius),
    );
    const grid = { levels: 2, resolution: 32, cellSize: radius / 10, voxelSize: radius / 10 };
    const field = new GlobalDistanceField(grid);
    centers.forEach((position) => field.add(CreateSphereShape(ball), { position }));
    const generator = (voxel: number[], size: number): number =>
        Math.min(
            ...centers.map(([x, y, z]) => Math.hypot(voxel[0] * size - x, voxel[1] * size - y, voxel[2] * size - z)),
        ) - ball;
    // Each kind takes the options that it knows.
    return Object.assign(new volumeClass(name, scene, { ...grid, field, generator }), { focus: new Vector3() });
}
