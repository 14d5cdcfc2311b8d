import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { isSliceOver, nextSliceAsync } from "../../core/slices.js";
import type { Surface } from "../surface/surface.js";
import type { IPiece } from "./piece.js";
import { readGroundAsync } from "./readGround.js";
import { Triangulator } from "./triangulator.js";

/** Builds a piece's mesh in short tasks, and adds it to the scene. */
export async function meshOfPieceAsync(surface: Surface, piece: IPiece): Promise<Mesh> {
    const pauseAsync = async (): Promise<void> => {
        if (isSliceOver()) {
            await nextSliceAsync();
        }
        surface.signal.throwIfAborted();
    };
    const grids = await readGroundAsync(surface, piece, pauseAsync);
    const triangulator = new Triangulator(piece, grids, surface.mapping.clone(), surface.query.last);
    const steps = triangulator.run();
    let step: ReturnType<typeof steps.next>;
    do {
        step = steps.next();
        await pauseAsync();
    } while (!step.done);
    surface.signal.throwIfAborted();

    const { positions, normals, uvs, indices } = step.value;
    const mesh = new Mesh(`${surface.node.name} piece`, surface.scene);
    mesh.position = triangulator.position;
    mesh.rotationQuaternion = triangulator.rotation ?? null;
    if (indices.length > 0) {
        mesh.setVerticesData("position", positions).setVerticesData("normal", normals).setVerticesData("uv", uvs);
        mesh.setIndices(indices);
    }
    mesh.computeWorldMatrix(true);
    return mesh;
}
