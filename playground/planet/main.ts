import { GeospatialCamera } from "@babylonjs/core/Cameras/geospatialCamera.js";
import "@babylonjs/core/Culling/ray.js";
import { Scene } from "@babylonjs/core/scene.js";
import {
    ClipmapManager,
    CreatePlanetNoiseHeights,
    OpenImageryAsync,
    type ClipmapPlanet,
    type TerrainDebugView,
} from "babylon-clipmaps";
import { createEngineAsync } from "../shared/engine.js";
import { nameOfInput, openHeightsAsync } from "../shared/heights.js";
import { setParameters, showNav } from "../shared/nav.js";
import { chosenIn, element, foldPanelsIfCramped, showError } from "../shared/page.js";
import { showStats } from "../shared/statsPanel.js";
import { qualities, suggestQuality, type IQuality } from "../showcase/quality.js";
import { fly, type View } from "./flight.js";
import { findLandingAsync } from "./landing.js";
import { addSun, addToneMapping } from "./sunlight.js";
import { World, type IWorldData } from "./world.js";

const query = new URLSearchParams(location.search);
const canvas = element<HTMLCanvasElement>("canvas");
const menus = { quality: element<HTMLSelectElement>("#quality"), view: element<HTMLSelectElement>("#view") };
/** The generated world, and the longitude and latitude that the page opens over. */
const home = { seed: 11, place: [-5, 20] } as const;

const chosenQuality = (): IQuality => qualities[menus.quality.value as keyof typeof qualities];

async function openDataAsync(heights: string | null, imagery: string | null): Promise<IWorldData> {
    element("#name").textContent = heights ? nameOfInput(heights) : "A generated world";
    return {
        heights: heights ? await openHeightsAsync(heights) : CreatePlanetNoiseHeights({ seed: home.seed }),
        imagery: imagery ? await OpenImageryAsync(imagery) : undefined,
        isGenerated: !heights,
    };
}

function placeOver(planet: ClipmapPlanet): Record<string, string> {
    const [longitude, latitude, height] = planet.worldToLonLat(planet.getScene().activeCamera!.position);
    const ground = Math.max(planet.getHeightAtLonLat(longitude, latitude) ?? 0, planet.seaLevel ?? -Infinity);
    const altitude = height - ground;
    return {
        position: `${longitude.toFixed(2)}, ${latitude.toFixed(2)}`,
        altitude: altitude < 1e4 ? `${altitude.toFixed(0)} m` : `${(altitude / 1e3).toFixed(0)} km`,
    };
}

/** A flight ends with the next one, or when the user takes the camera. */
function connectFlights(camera: GeospatialCamera, getWorld: () => World): void {
    const { radius } = camera;
    let flight = new AbortController();
    const start = (findAsync: () => Promise<View>) => async (): Promise<void> => {
        flight.abort();
        const { signal } = (flight = new AbortController());
        const view = await findAsync().catch(showError);
        return view && !signal.aborted ? fly(camera, view, signal) : undefined;
    };
    element("#orbit").onclick = start(async () => ({ center: camera.center.clone(), yaw: 0, pitch: 0, radius }));
    element("#down").onclick = start(async () => {
        const { planet, layers } = getWorld();
        await layers;
        await planet.whenSettledAsync();
        const [longitude, latitude] = planet.worldToLonLat(camera.center);
        return findLandingAsync(planet, await layers, [longitude, latitude]);
    });
    for (const type of ["pointerdown", "wheel", "keydown"]) {
        canvas.addEventListener(type, () => flight.abort(), { passive: true });
    }
}

async function startAsync(): Promise<void> {
    const engine = await createEngineAsync(canvas);
    const scene = new Scene(engine);
    scene.clearColor.set(0, 0, 0, 1);
    ClipmapManager.Get(scene).onErrorObservable.add(showError);
    const camera = new GeospatialCamera("camera", scene, { planetRadius: 6_378_137 });
    camera.attachControl();
    const sun = addSun(camera, () => element<HTMLInputElement>("#hour").valueAsNumber);
    addToneMapping(camera);
    menus.quality.value = chosenIn(menus.quality) ?? suggestQuality(engine);
    menus.view.value = chosenIn(menus.view) ?? "none";

    let data: IWorldData;
    let world!: World;
    const showView = (): void => void (world.planet.debugView = menus.view.value as TerrainDebugView);
    const show = (shown: IWorldData): void => {
        const quality = chosenQuality();
        engine.setHardwareScalingLevel(1 / Math.min(devicePixelRatio, quality.pixelRatio));
        world?.planet.dispose();
        world = new World((data = shown), sun, quality);
        world.layers.catch(showError);
        showView();
    };
    try {
        show(await openDataAsync(query.get("heights"), query.get("imagery")));
    } catch (error) {
        showError(error);
        show(await openDataAsync(null, null));
    }
    for (const menu of Object.values(menus)) {
        menu.onchange = () => {
            setParameters({ [menu.id]: menu.value });
            return menu === menus.view ? showView() : show(data);
        };
    }
    camera.limits.planetRadius = world.planet.radius.equatorial;
    camera.limits.radiusMin = 2;
    camera.center = world.planet.lonLatToWorld(...home.place);
    await world.planet.frameAsync(camera);
    connectFlights(camera, () => world);

    engine.runRenderLoop(() => scene.render());
    setInterval(() => showStats(world.planet.meshes[0].isVisible ? world.planet : null, placeOver), 200);
    // For the browser's console.
    Object.defineProperties(globalThis, {
        scene: { value: scene },
        planet: { get: () => world.planet },
        manager: { value: ClipmapManager.Get(scene) },
    });
    canvas.focus();
}

showNav();
foldPanelsIfCramped();
startAsync().catch(showError);
