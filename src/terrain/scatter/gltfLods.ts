interface IGltfNode {
    name?: string;
    children?: number[];
    extensions?: { MSFT_lod?: { ids: number[] } };
    extras?: { MSFT_screencoverage?: number[] };
}

/**
 * Makes Babylon's glTF loader keep all the levels of `MSFT_lod`, of which it otherwise ends with only the finest. They
 * become siblings whose names end in `_LOD0`, `_LOD1` and so on, which a `TerrainScatter` takes as its levels of detail.
 * Give it to the loader as `{ pluginOptions: { gltf: { onParsed: KeepGltfLods } } }`.
 */
export function KeepGltfLods({ json }: { json: object }): void {
    const { nodes = [], scenes = [] } = json as { nodes?: IGltfNode[]; scenes?: { nodes?: number[] }[] };
    const lists = [...nodes.map((node) => node.children), ...scenes.map((scene) => scene.nodes)];
    const placed = new Set(lists.flat());
    const copy = (id: number): number => nodes.push({ ...nodes[id], children: nodes[id].children?.map(copy) }) - 1;
    nodes.forEach((finest, index) => {
        const ids = finest.extensions?.MSFT_lod?.ids;
        if (!Array.isArray(ids) || !ids.every((id) => nodes[id])) {
            return;
        }
        const stem = `${finest.name ?? "node"} ${index}`;
        const { MSFT_screencoverage } = finest.extras ?? {};
        delete finest.extensions!.MSFT_lod;
        [index, ...ids].forEach((id, level) => {
            // A level that has a place already, as one that two nodes share does, is copied with its children.
            const own = level > 0 && placed.has(id) ? copy(id) : id;
            const node = nodes[own];
            node.name = `${stem}_LOD${level}`;
            node.extras = { ...node.extras, MSFT_screencoverage };
            placed.add(id);
            lists.forEach((list) => level > 0 && list?.includes(index) && list.push(own));
        });
    });
}
