// Finds or installs GDAL's programs, which the command line is checked and timed against.
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";

const isInstalled = () => spawnSync("gdalinfo", ["--version"]).status === 0;

/** Whether GDAL is there, after installing it where that needs no password. */
export function ensureGdal() {
    if (!isInstalled() && process.getuid?.() === 0 && fs.existsSync("/etc/debian_version")) {
        const install = "apt-get update -qq && apt-get install -y -qq --no-install-recommends gdal-bin";
        process.stderr.write(`No GDAL found. Running: ${install}\n`);
        execSync(install, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
    }
    return isInstalled();
}
