// Finds or installs a Chrome, and starts it so that WebGL2 and WebGPU both run, with or without a GPU.
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];

// Without the last three, the WebGPU device is lost as soon as it draws to a canvas.
const softwareRendering = [
    // The page itself is painted many times faster by the processor than by an emulated GPU.
    "--disable-gpu-rasterization",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
];
const offline = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
];
// The address bar's pop-ups cost each new page a second. This list replaces Playwright's, whence the other two rows.
const unwantedFeatures = [
    ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"],
    [
        "AimEnabled",
        "LensOverlay",
        "MediaRouter",
        "NetworkTimeServiceQuerying",
        "OptimizationHints",
        "PreconnectToSearch",
    ],
    ["DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding"],
].flat();

function find() {
    const { CHROME_PATH, PATH = "" } = process.env;
    if (CHROME_PATH) {
        if (!fs.existsSync(CHROME_PATH)) {
            throw new Error(`CHROME_PATH is ${CHROME_PATH}, which does not exist. Correct it or unset it.`);
        }
        return CHROME_PATH;
    }
    const onPath = PATH.split(path.delimiter).flatMap((folder) => names.map((name) => path.join(folder, name)));
    return [...onPath, chromium.executablePath()].find((file) => fs.existsSync(file));
}

/** The path of a Chrome or Chromium: `CHROME_PATH`, else one on PATH, else one that is installed now. */
export function chromiumPath() {
    if (!find()) {
        const canUseApt = process.getuid?.() === 0 && fs.existsSync("/etc/debian_version");
        const install = canUseApt
            ? "apt-get update -qq && apt-get install -y -qq chromium"
            : "npx playwright-core install chromium";
        console.log(`No Chrome or Chromium found. Running: ${install}`);
        execSync(install, { stdio: "inherit" });
    }
    return find();
}

export function launchChromium({ useGpu = false, args = [] } = {}) {
    return chromium.launch({
        executablePath: chromiumPath(),
        args: [
            "--enable-unsafe-webgpu",
            ...(useGpu ? ["--enable-gpu"] : softwareRendering),
            ...offline,
            `--disable-features=${unwantedFeatures}`,
            ...args,
        ],
    });
}
