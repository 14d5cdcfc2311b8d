// What pages with the Node Material Editor call, as the global `editorKit`. It needs `kit`.
const { wire, scale, merge, input } = kit;

const trigonometry = (name, value) => {
    const block = wire(new BABYLON.TrigonometryBlock(name), { input: value });
    block.operation = BABYLON.TrigonometryBlockOperations[name];
    return block.output;
};
const redGreen = (xy) => merge({ xyIn: trigonometry("Fract", xy), z: 0.4 }).xyzOut;

const facing = ({ normal }) => kit.add(scale(kit.split({ xyzw: normal }).xyzOut, 0.5), 0.5);

function ramp(value) {
    const block = wire(new BABYLON.GradientBlock("ramp"), { gradient: value });
    block.colorSteps = ["#e6564b", "#f0a23c", "#e5dc55", "#5fbf66", "#4db8d6"].map(
        (color, index) => new BABYLON.GradientBlockColorStep(index / 4, BABYLON.Color3.FromHexString(color)),
    );
    return block.output;
}

/** Turns a block's outputs into a colour. A block that is not listed shows its first output. */
const views = {
    ClipmapLevel: ({ level }) => ramp(scale(level, 0.25)),
    ClipmapInfo({ center, ratio, margin, wrap }) {
        const uv = kit.attribute("uv");
        return views.ClipmapLevel(wire(new CLIPMAPS.ClipmapLevelBlock("level"), { uv, center, ratio, margin, wrap }));
    },
    ClipmapVertexMorph: ({ morphed }) => redGreen(scale(morphed, 2)),
    ClipmapContour: ({ coverage }) => wire(new BABYLON.OneMinusBlock("ink"), { input: coverage }).output,
    ClipmapCache: ({ rgb }) => rgb,
    ClipmapFetch: ({ rgb }) => rgb,
    ClipmapTexture: ({ rgb }) => rgb,
    ScatterInstance({ world }) {
        const vector = kit.attribute("position");
        return facing({ normal: wire(new BABYLON.TransformBlock("placed"), { vector, transform: world }).output });
    },
    VoxelSample: ({ value }) => ramp(value),
    VoxelRayMarch: facing,
    DistanceFieldTrace: facing,
    DistanceFieldShadow: ({ shadow }) => shadow,
    DistanceFieldOcclusion: ({ occlusion }) => occlusion,
    ClipmapRing: ({ level }) => ramp(scale(level, 0.25)),
    ClipmapRingPosition: ({ uv }) => redGreen(scale(uv, 4)),
    ClipmapTerrain: facing,
    TerrainLayerWeights({ layers, weights }) {
        return ramp(scale(wire(new BABYLON.DotBlock("mean layer"), { left: layers, right: weights }).output, 1 / 3));
    },
};

function firstOutput({ outputs: [output] }) {
    const { Float, Vector2 } = BABYLON.NodeMaterialBlockConnectionPointTypes;
    return output.type === Float ? ramp(output) : output.type === Vector2 ? redGreen(output) : output;
}

const state = () => BABYLON.NodeEditor._CurrentState;

globalThis.editorKit = {
    /** A scene with a "terrain" or a "ground" in a grey material, or a lit "default terrain" in its own. */
    async stageAsync(subject) {
        const stage = await kit.stageAsync({ width: 96 });
        const grey = input("grey", new BABYLON.Color3(0.5, 0.5, 0.5));
        if (subject !== "ground") {
            const material =
                subject === "terrain" ? kit.terrainMaterial(stage.scene, "the terrain block", () => grey) : null;
            new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), stage.scene);
            const heights = CLIPMAPS.CreateHeightsFromArray(
                Array.from({ length: 129 ** 2 }, (_, at) => kit.grounds.hills(at % 129, at / 129, 1)),
                { width: 129, height: 129 },
            );
            stage.terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 31, material });
            stage.material = stage.terrain.material;
            await stage.scene.whenReadyAsync();
        } else {
            stage.material = kit.material(stage.scene, kit.meshWorldPosition(), grey);
            BABYLON.CreateGround("ground", { width: 128, height: 128 }, stage.scene).material = stage.material;
        }
        stage.look([0, 110, -70], [0, 0, 0]);
        return (globalThis.stage = stage);
    },

    /** The palette's blocks that belong in the graph of a "terrain", or of a "ground". */
    blocksFor: (subject) =>
        Object.keys(JSON.parse(localStorage["Custom-Frame-List"]))
            .map((key) => key.replace(/Custom$/, ""))
            .filter((name) => /^(Clipmap(Ring|Cache)|(Clipmap)?Terrain)/.test(name) === (subject === "terrain")),

    /** Makes an editor's preview need no network. */
    preparePreview() {
        Object.assign(localStorage, { PreviewType: 2, EnvType: 0 });
        // Without a GPU, the preview's frames would take all the processor. `previewAsync` draws those that matter.
        BABYLON.AbstractEngine.prototype.runRenderLoop = function (render) {
            this.beginFrame();
            render();
            this.endFrame();
        };
    },

    /** Opens the editor over the whole page. */
    show(nodeMaterial) {
        editorKit.preparePreview();
        const hostElement = document.body.appendChild(document.createElement("div"));
        hostElement.style.cssText = "position: fixed; inset: 0";
        BABYLON.NodeEditor.Show({ nodeMaterial, hostElement });
    },

    /** The names of the blocks that the preview is drawn with. */
    async previewedAsync() {
        await editorKit.previewAsync();
        const { material } = state()._previewManager._scene.meshes.find((mesh) => mesh.isVisible);
        return material?.attachedBlocks?.map(({ name }) => name) ?? [];
    },

    /** Colours the edited material by its newest block of a name, and waits until the preview has that material. */
    async viewAsync(name) {
        const { nodeMaterial, onPreviewUpdatedObservable } = state();
        const block = nodeMaterial.attachedBlocks.findLast((each) => each.name === name);
        const { rgb } = nodeMaterial.getBlockByName("fragment");
        rgb.connectedPoint.disconnectFrom(rgb);
        (views[name] ?? firstOutput)(block).connectTo(rgb);
        const color = rgb.sourceBlock;
        color.name = `view ${color.uniqueId}`;
        const updated = new Promise((resolve) => {
            onPreviewUpdatedObservable.add((copy) => copy.getBlockByName(color.name) && resolve());
        });
        nodeMaterial.build();
        await updated;
    },

    /** The preview, once it has settled: its number of colours, the share of it that is covered, and its picture. */
    async previewAsync({ isFlat = false, size = [90, 66] } = {}) {
        const scene = state()._previewManager._scene;
        const torus = scene.getMeshByName("dummy-torus");
        if (isFlat && torus.isVisible) {
            BABYLON.CreateGroundVertexData({ width: 2.5, height: 2.5 }).applyToMesh(torus);
            Object.assign(scene.activeCamera, { alpha: -Math.PI / 2, beta: 0.01, radius: 3.2 });
        }
        await kit.pauseAsync();
        await scene.whenReadyAsync();
        const manager = CLIPMAPS.ClipmapManager.Get(scene);
        await Promise.all(manager._objects.map((object) => object.whenSettledAsync()));
        const engine = scene.getEngine();
        engine.setSize(...size);
        engine.beginFrame();
        scene.render();
        engine.endFrame();
        const { width, height } = engine.getRenderingCanvas();
        const copy = Object.assign(document.createElement("canvas"), { width, height });
        copy.getContext("2d").drawImage(engine.getRenderingCanvas(), 0, 0);
        const pixels = new Uint32Array(copy.getContext("2d").getImageData(0, 0, width, height).data.buffer);
        const drawn = pixels.filter((pixel) => pixel !== pixels[0]);
        return { colors: new Set(drawn).size, covered: drawn.length / pixels.length, dataUrl: copy.toDataURL() };
    },
};
