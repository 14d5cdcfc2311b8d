// Finds the programs that tests and benchmarks need, and installs them where that needs no password.
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";

/** Installs Debian's packages, and says whether it could. */
export function installWithApt(packages) {
    const canUseApt = process.getuid?.() === 0 && fs.existsSync("/etc/debian_version");
    if (canUseApt) {
        // Test files run side by side, and apt refuses to wait for another's update.
        const install = `flock /var/lock/babylon-clipmaps sh -c "apt-get update -qq && apt-get install -y -qq ${packages}"`;
        process.stderr.write(`Running: ${install}\n`);
        execSync(install, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
    }
    return canUseApt;
}

const ensure = (isInstalled, packages) => isInstalled() || (installWithApt(packages) && isInstalled());

/** Whether GDAL is there, which the command line is checked and timed against. */
export const ensureGdal = () =>
    ensure(() => spawnSync("gdalinfo", ["--version"]).status === 0, "--no-install-recommends gdal-bin");

function hasMesa() {
    const libraries = String(spawnSync("/sbin/ldconfig", ["-p"]).stdout);
    return ["libEGL.so.1", "libEGL_mesa.so", "libGLESv2.so.2"].every((name) => libraries.includes(name));
}

/** Whether Mesa's OpenGL ES is there, on which shaders run at the precision of a phone. */
export const ensureMesa = () =>
    ensure(hasMesa, "--no-install-recommends libegl1 libegl-mesa0 libgles2 libgl1-mesa-dri");
