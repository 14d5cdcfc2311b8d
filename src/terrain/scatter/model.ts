import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { check } from "../../core/checks.js";
import { partsOf, type IPart } from "./parts.js";

/** A coarser mesh for a scatter's distant instances. */
export interface IScatterLod {
    /** Taken as the scatter's own `mesh` is. */
    mesh: TransformNode;
    /** The distance from the focus, in world units, from which it is drawn. */
    distance: number;
}

/** What is drawn from some distance on, until the next level. */
export interface IModelLevel {
    readonly distance: number;
    readonly parts: readonly IPart[];
}

/** Some parts, and the distances between which they are drawn. */
interface ISpan extends IModelLevel {
    end: number;
}

/** As modelling tools name a model's levels: "Oak_LOD0", "Oak_LOD1"... */
const levelName = /^(|.*[_ .-])LOD_?(\d+)(?:\.\d+)?$/i;

/**
 * Takes a node apart as it is turned and scaled now, with its origin `lift` above the instance's foot.
 * @param lods take the place of the levels that it has itself
 */
export function levelsOf(
    root: TransformNode,
    scene: Scene,
    lift: number,
    lods?: readonly IScatterLod[],
): IModelLevel[] {
    if (lods === undefined) {
        return ownLevelsOf("mesh", root, scene, lift, []);
    }
    check(Array.isArray(lods), "lods", "an array of { mesh, distance }", lods);
    const all = [{ mesh: root, distance: 0 }, ...lods];
    return all.map((lod, at) => {
        const [option, least] = at ? [`lods[${at - 1}].`, all[at - 1].distance] : ["", -1];
        check(
            Number.isFinite(lod?.distance) && lod.distance > least,
            `${option}distance`,
            `a number above ${least}`,
            lod?.distance,
        );
        const others = all.map((each) => each?.mesh).filter((each) => each !== lod.mesh);
        return { distance: lod.distance, parts: ownLevelsOf(`${option}mesh`, lod.mesh, scene, lift, others)[0].parts };
    });
}

/** @param others nodes that are left out, with their children, if they are under `root` */
function ownLevelsOf(option: string, root: TransformNode, scene: Scene, lift: number, others: Node[]): IModelLevel[] {
    check(!!root?.getAbsolutePosition, option, "a mesh, or a transform node with meshes under it", root);
    check(root.getScene() === scene, option, "in the terrain's scene", root.name);
    const origin = root.computeWorldMatrix(true).getTranslation();
    const toFoot = Matrix.Translation(-origin.x, lift - origin.y, -origin.z);
    const pathOf = (node: Node): Node[] => (node === root ? [] : [node, ...pathOf(node.parent!)]);
    const meshes = [root as AbstractMesh, ...root.getChildMeshes()].filter(
        (node) =>
            node.getTotalVertices?.() > 0 &&
            (node === root || !node.isBlocked) &&
            !pathOf(node).some((each) => others.includes(each)),
    );
    const namedOf = (node: Node): Node | undefined => pathOf(node).find(({ name }) => levelName.test(name));
    // A hidden part is a collider or the like, unless the user has hidden the whole.
    const isShown = (node: AbstractMesh): boolean => node.isVisible && (node === root || node.isEnabled(false));
    const kept = meshes.some(isShown) ? meshes.filter((node) => isShown(node) || namedOf(node)) : meshes;
    const found = kept.map((node) => ({ named: namedOf(node), spans: spansOf(node, toFoot) }));
    const radius = radiusOf(found.flatMap(({ spans }) => spans[0].parts));
    const names = found.flatMap(({ named }) => named ?? []);
    const spans = found.flatMap(({ named, spans }) =>
        named ? [{ ...spans[0], ...bandOf(named, names, radius) }] : spans,
    );
    const distances = [...new Set(spans.flatMap(({ distance, end }) => [distance, end]))].filter(Number.isFinite);
    check(radius > 0, option, "one that has triangles, or children that do", root.name);
    return distances
        .sort((a, b) => a - b)
        .map((distance) => ({
            distance,
            parts: spans
                .filter((span) => span.distance <= distance && distance < span.end)
                .flatMap(({ parts }) => parts),
        }));
}

export const radiusOf = (parts: readonly IPart[]): number => Math.max(0, ...parts.map(({ radius }) => radius));

/** A mesh, and those that `addLODLevel` has given it, which Babylon draws in its place. */
function spansOf(node: AbstractMesh, toFoot: Matrix): ISpan[] {
    const mesh = (node as InstancedMesh).sourceMesh ?? (node as Mesh);
    const matrix = node.computeWorldMatrix(true).multiply(toFoot);
    const { radiusWorld } = node.getBoundingInfo().boundingSphere;
    const coarser = mesh.getLODLevels().map(({ distanceOrScreenCoverage: limit, mesh: lod }) => ({
        distance: mesh.useLODScreenCoverage ? distanceAtCoverage(radiusWorld, limit) : limit,
        parts: lod ? partsOf(lod, matrix) : [],
    }));
    const levels = [{ distance: 0, parts: partsOf(mesh, matrix) }, ...coarser.sort((a, b) => a.distance - b.distance)];
    return levels.map((level, at) => ({ ...level, end: levels[at + 1]?.distance ?? Infinity }));
}

/** A node that is named as a level is drawn from there until the next that shares the rest of its name. */
function bandOf(node: Node, all: readonly Node[], radius: number): Omit<ISpan, "parts"> {
    const [, stem, own] = levelName.exec(node.name)!;
    const names = all.map(({ name }) => levelName.exec(name)!);
    const family = names.filter((found) => found[1] === stem);
    const finest = Math.min(...names.map((found) => +found[2]));
    const numbers = [...new Set(family.map((found) => +found[2]))].sort((a, b) => a - b);
    const coverages: unknown = node.metadata?.gltf?.extras?.MSFT_screencoverage;
    const startOf = (level: number | undefined): number => {
        const coverage = Array.isArray(coverages) && level ? coverages[level - 1] : 0;
        const usual = level === undefined ? Infinity : 3 * radius * 2 ** (level - 1);
        return level === finest ? 0 : coverage > 0 ? distanceAtCoverage(radius / 2, coverage) : usual;
    };
    return { distance: startOf(+own), end: startOf(numbers[numbers.indexOf(+own) + 1]) };
}

/** From where a ball covers a share of the picture of a default camera, at 16 : 9. */
function distanceAtCoverage(radius: number, coverage: number): number {
    return radius * Math.sqrt(Math.PI / (coverage * (2 * Math.tan(0.4)) ** 2 * (16 / 9)));
}
