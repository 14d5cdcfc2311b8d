// Runs in the page: terrains that share one small stage, and are drawn one at a time.

/** For each terrain, milliseconds a frame until the GPU has finished it. Disposes the stage. */
export async function raceTerrainsAsync(stage, terrains) {
    const times = terrains.map(() => []);
    for (let round = 0; round < 11; round++) {
        for (const [index, terrain] of terrains.entries()) {
            terrains.forEach((each) => (each.meshes[0].isVisible = each === terrain));
            const start = performance.now();
            stage.render();
            await stage.finishAsync();
            times[index].push(performance.now() - start);
        }
    }
    const picture = stage.capture();
    if (kit.backgroundPixels(picture) > picture.length / 4 / 5) {
        throw new Error("The ground does not fill the view.");
    }
    await kit.disposeAsync();
    return times;
}
