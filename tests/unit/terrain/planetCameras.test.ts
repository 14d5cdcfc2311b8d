import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { GeospatialCamera } from "@babylonjs/core/Cameras/geospatialCamera.js";
import "@babylonjs/core/Animations/animatable.js";
import "@babylonjs/core/Animations/animation.js";
import "@babylonjs/core/Culling/ray.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { describe, expect, test } from "@jest/globals";
import { GroundFollower } from "../../../src/index.js";
import { cornerLatitude, hills, LateSource, places, planetOf } from "../../support/planetGround.js";

const small = { radius: 2000, spacing: 1 };

function clearanceOf(planet, position) {
    const [longitude, latitude, height] = planet.worldToLonLat(position);
    return height - planet.getHeightAtLonLat(longitude, latitude);
}

const screenPointOf = (camera, point) =>
    Vector3.TransformCoordinates(point, camera.getViewMatrix().multiply(camera.getProjectionMatrix(true)));

describe.each([false, true])("in a scene that is right-handed: %s", (rightHanded) => {
    const options = { ...small, rightHanded, isMoved: true, isLarge: true };

    test("a follower raises a camera along local up, to the ground or the sea", () => {
        const planet = planetOf(hills(9, 7), options);
        const camera = planet.getScene().activeCamera;
        const follower = new GroundFollower(planet, camera);
        for (const place of places) {
            for (const seaLevel of [null, 20]) {
                planet.seaLevel = seaLevel;
                planet.lonLatToWorld(...place, -30, camera.position);
                follower.update();
                const wanted = planet.lonLatToWorld(...place, 2 + (seaLevel ?? planet.getHeightAtLonLat(...place)));
                expect(Vector3.Distance(camera.position, wanted)).toBeLessThan(1e-3);
            }
        }
    });

    test("a node walks upright over a corner under a turned parent, and into a cave through a hole", () => {
        const planet = planetOf(hills(3, 7), options);
        const [node, parent] = ["node", "parent"].map((name) => new TransformNode(name, planet.getScene()));
        parent.rotationQuaternion = Quaternion.FromEulerAngles(1, 2, 3);
        node.parent = parent;
        const follower = new GroundFollower(planet, node, { walk: true, height: 1 });
        const goTo = (latitude, height) => {
            node.setAbsolutePosition(planet.lonLatToWorld(45, latitude, height));
            follower.update();
            node.computeWorldMatrix(true);
            return clearanceOf(planet, node.absolutePosition);
        };
        for (let latitude = 34; latitude < 37; latitude += 0.1) {
            expect(goTo(latitude, 10)).toBeCloseTo(1, 5);
            expect(node.up.dot(planet.getUp(node.absolutePosition))).toBeCloseTo(1, 8);
        }
        planet.edits.cutHole({ longitude: 45, latitude: 37, radius: 2 });
        goTo(37, -20);
        expect([goTo(37.2, -20) < -10, follower.isUnderground]).toEqual([true, true]);
    });

    test("an orbiting camera walks by its target, and stays over the ground", () => {
        const planet = planetOf(hills(9, 7), options);
        const camera = new ArcRotateCamera("orbit", 0, 2.2, 20, Vector3.Zero(), planet.getScene());
        const follower = new GroundFollower(planet, camera, { walk: true });
        for (const place of places) {
            planet.lonLatToWorld(...place, 40, camera.target);
            follower.update();
            expect(clearanceOf(planet, camera.target)).toBeCloseTo(2, 5);
            expect(camera.upVector.dot(planet.getUp(camera.target))).toBeCloseTo(1, 8);
            expect(clearanceOf(planet, camera.globalPosition)).toBeGreaterThan(1.999);
            expect(camera.beta).toBeLessThan(2.2);
        }
    });

    test.each([
        ["free", (scene) => new FreeCamera("free", new Vector3(1, 2, 3), scene), true],
        ["turntable", (scene) => new ArcRotateCamera("orbit", 0, 1, 1, Vector3.Zero(), scene), true],
        ["geospatial", (scene) => new GeospatialCamera("globe", scene, { planetRadius: 100 }), false],
    ])("a %s camera is framed to see the whole planet, with north up", async (_, createCamera, isMoved) => {
        const planet = planetOf(() => 300, { ...options, isMoved });
        const camera = createCamera(planet.getScene());
        const { min, max } = await planet.frameAsync(camera);
        expect(max.subtract(min).asArray()).toEqual([4600, 4600, 4600]);
        const seen = [];
        for (let at = 0; at < 36 * 19; at++) {
            const point = planet.lonLatToWorld(10 * (at % 36), 10 * Math.floor(at / 36) - 90, 300);
            if (planet.getUp(point).dot(camera.globalPosition.subtract(point)) > 0) {
                seen.push(screenPointOf(camera, point));
            }
        }
        const reach = Math.max(...seen.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]));
        expect([reach > 0.9, reach < 1, seen.every(({ z }) => Math.abs(z) < 1)]).toEqual([true, true, true]);
        const north = screenPointOf(camera, planet.lonLatToWorld(0, 90));
        expect([Math.abs(north.x) < 1e-3, north.y > 0]).toEqual([true, true]);
    });

    test.each([
        ["angles", () => ({ rotation: new Vector3(0.3, 1, 0.7) })],
        ["a quaternion", () => ({ rotationQuaternion: Quaternion.FromEulerAngles(0.3, 1, 0.5) })],
        ["angles that set its up", () => ({ rotation: new Vector3(0.3, 1, 0.7), updateUpVectorFromRotation: true })],
    ])("framing takes the roll out of a camera with %s", async (_, createPose) => {
        const planet = planetOf(() => 0, options);
        const camera = Object.assign(planet.getScene().activeCamera, createPose());
        planet.getScene().render();
        await planet.frameAsync(camera);
        for (let frame = 0; frame < 3; frame++) {
            const [middle, north] = [planet.position, planet.lonLatToWorld(0, 90)].map((at) =>
                screenPointOf(camera, at),
            );
            expect(Math.hypot(middle.x, middle.y, north.x)).toBeLessThan(1e-3);
            expect(north.y).toBeGreaterThan(0);
            camera.cameraRotation.y = 1e-6;
            planet.getScene().render();
        }
    });

    test.each([
        ["free", (scene) => new FreeCamera("free", new Vector3(1, 2, 3), scene)],
        ["turntable", (scene) => new ArcRotateCamera("orbit", 0, 1, 1, Vector3.Zero(), scene)],
        ["geospatial", (scene) => new GeospatialCamera("globe", scene, { planetRadius: 2000 })],
    ])("framing stops a %s camera that is gliding", async (_, createCamera) => {
        const planet = planetOf(() => 0, { ...options, isMoved: false });
        const scene = planet.getScene();
        const camera = (scene.activeCamera = createCamera(scene));
        camera.movement.zoomAccumulatedPixels = -3;
        camera.movement.panAccumulatedPixels.x = camera.movement.rotationAccumulatedPixels.y = 1;
        if (camera instanceof ArcRotateCamera) {
            camera.inertialAlphaOffset = camera.inertialRadiusOffset = camera.inertialPanningY = 1;
        }
        scene.render();
        await planet.frameAsync(camera);
        const framed = [...camera.getViewMatrix().m];
        scene.render();
        expect([...camera.getViewMatrix().m]).toEqual(framed.map((value) => expect.closeTo(value, 4)));
    });
});

describe("a GeospatialCamera", () => {
    function globe(sample, options) {
        const planet = planetOf(sample, { isLarge: true, rightHanded: true, ...options });
        const scene = planet.getScene();
        scene.useConstantAnimationDeltaTime = true;
        scene.getEngine().getDeltaTime = () => 16;
        const camera = (scene.activeCamera = new GeospatialCamera("globe", scene, { planetRadius: 6_360_000 }));
        const pick = (x, y) => planet.pickWithRay(scene.createPickingRay(x, y, Matrix.Identity(), camera)).pickedPoint;
        return { planet, scene, camera, pick };
    }

    test("zooms from orbit to the ground under the pointer, with clip planes that fit, and drags it", () => {
        const { planet, scene, camera, pick } = globe(hills(3000, 9000));
        Object.assign(scene, { pointerX: 270, pointerY: 110 });
        scene.render();
        const wanted = pick(270, 110);
        for (let frame = 0; frame < 200 && clearanceOf(planet, camera.position) > 30; frame++) {
            camera.movement.handleZoom(3, true);
            scene.render();
            const clearance = clearanceOf(planet, camera.position);
            expect(camera.minZ).toBeCloseTo(Math.max(clearance / 100, 0.25), 3);
            const horizon = Math.sqrt(camera.position.lengthSquared() - 6_350_000 ** 2);
            expect([camera.maxZ > horizon + 3e5, camera.maxZ < horizon + 2e6]).toEqual([true, true]);
        }
        expect(clearanceOf(planet, camera.position)).toBeLessThan(30);
        expect(Vector3.Distance(wanted, camera.position)).toBeLessThan(30_000);

        const grabbed = pick(256, 128);
        camera.movement.startDrag(256, 128);
        camera.movement.handleDrag(300, 128);
        scene.render();
        expect(Vector3.Distance(grabbed, pick(300, 128))).toBeLessThan(Vector3.Distance(grabbed, pick(256, 128)) / 3);
    });

    test("flies to a point inside the planet, and stays over the ground and the sea", async () => {
        const { planet, scene, camera } = globe(hills(3000, 9000), { seaLevel: 0 });
        for (const place of [
            [45, cornerLatitude],
            [10, 20],
            [180, 5],
            [20, 80],
        ]) {
            let isThere = false;
            const center = planet.lonLatToWorld(...place, -4000);
            void camera.flyToAsync(1, 1.2, 50, center, 200).then(() => (isThere = true));
            let least;
            for (let frame = 0; frame < 50 && !isThere; frame++) {
                scene.render();
                least = Math.min(clearanceOf(planet, camera.position), planet.worldToLonLat(camera.position)[2]);
                expect(least).toBeGreaterThan(1.99);
                await null;
            }
            expect([isThere, least < 2.01]).toEqual([true, true]);
        }
    });

    test.each([
        ["finer tiles bury it", 400, 10],
        ["it is nearer than its near plane", 0, 0.1],
    ])("is not wheeled through the planet when %s", (_, peak, radiusMin) => {
        let late;
        const wrap = (source) => (late = new LateSource(source, 10));
        const { planet, scene, camera } = globe((x, y, z, spacing) => (spacing > 100 ? 0 : peak), { wrap });
        const center = planet.lonLatToWorld(10, 20);
        Object.assign(camera, { center, radius: 100 }).limits.radiusMin = radiusMin;
        Object.assign(scene, { pointerX: 256, pointerY: 128 });
        camera.inputs.checkInputs = () => camera.movement.handleZoom(60, true);
        for (let frame = 0; frame < 8; frame++) {
            scene.render();
            expect(Vector3.Distance(camera.position, center)).toBeLessThan(500);
            late.open();
        }
        expect(clearanceOf(planet, camera.position)).toBeGreaterThan(0.099);
    });

    test("ends its flight when it is framed", async () => {
        const { planet, scene, camera } = globe(() => 0);
        void camera.flyToAsync(1, 1, 50, planet.lonLatToWorld(10, 20), 200);
        scene.render();
        await planet.frameAsync(camera);
        const framed = camera.position.clone();
        scene.render();
        expect(Vector3.Distance(camera.position, framed)).toBeLessThan(1e-3);
    });

    test("sinks back into a valley that a coarse level had filled, unless it is left alone", () => {
        let late;
        const wrap = (source) => (late = new LateSource(source, 99));
        const { planet, scene, camera } = globe((x, y, z, spacing) => (spacing > 100 ? 500 : -900), { wrap });
        Object.assign(camera, { center: planet.lonLatToWorld(10, 20, -900), radius: 100 });
        const heightAfter = (level) => (late.open(level), scene.render(), planet.worldToLonLat(camera.position)[2]);
        expect([99, 10, 0].map(heightAfter)).toEqual([-800, 502, -800].map((height) => expect.closeTo(height, 1)));
        planet.managesCameras = false;
        camera.minZ = 7;
        expect([heightAfter(10), camera.minZ]).toEqual([expect.closeTo(-800, 1), 7]);
        expect(() => new GroundFollower(planet, camera)).toThrow(/no GeospatialCamera/);
    });
});

test("clip planes take in each planet that is enabled", () => {
    const planet = planetOf(() => 10, small);
    const scene = planet.getScene();
    const moon = planetOf(() => 0, { ...small, scene });
    moon.position.y = 1e6;
    const planesAt = (...position) => {
        scene.activeCamera.position.set(...position);
        planet.fitClipPlanes(scene.activeCamera);
        return [scene.activeCamera.minZ, scene.activeCamera.maxZ];
    };
    const [[near, far], [nearMoon]] = [planesAt(2110, 0, 0), planesAt(2050, 1e6, 0)];
    expect([near, nearMoon, far > 1e6]).toEqual([expect.closeTo(1, 3), expect.closeTo(0.5, 3), true]);
    moon.setEnabled(false);
    expect(planesAt(2011, 0, 0)).toEqual([0.1, expect.closeTo(4573, -1)]);
    moon.setEnabled(true);
    moon.dispose();
    expect(planesAt(2011, 0, 0)[1]).toBeLessThan(5000);
    expect(() => planet.fitClipPlanes(scene)).toThrow(/camera must be a camera/);
});
