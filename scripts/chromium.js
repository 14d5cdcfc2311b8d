// Finds or installs a Chrome, and starts it so that WebGL2 and WebGPU both run, with or without a GPU.
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { installWithApt } from "./debian.js";

// The shell comes first, as it opens a page in half the time.
const names = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "chrome.exe",
];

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
// Unlike SwiftShader, it keeps `mediump` to 16 bits, as phones do.
const mesaRendering = ["--enable-gpu", "--ignore-gpu-blocklist", "--disable-gpu-rasterization", "--use-angle=gles-egl"];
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
    const onPath = names.flatMap((name) => PATH.split(path.delimiter).map((folder) => path.join(folder, name)));
    return [...onPath, chromium.executablePath()].find((file) => fs.existsSync(file));
}

/** The path of a Chrome or Chromium: `CHROME_PATH`, else one on PATH, else one that is installed now. */
export function chromiumPath() {
    if (!find() && !installWithApt("chromium-headless-shell")) {
        console.log("No Chrome or Chromium found. Installing Playwright's.");
        execSync("npx playwright-core install chromium", { stdio: "inherit" });
    }
    return find();
}

/** @param renderer "software" is SwiftShader, "gpu" the machine's own, and "mesa" WebGL2 alone on Mesa's OpenGL ES */
export function launchChromium({ renderer = "software", args = [] } = {}) {
    const flags = { software: softwareRendering, gpu: ["--enable-gpu"], mesa: mesaRendering }[renderer];
    return chromium.launch({
        executablePath: chromiumPath(),
        env: {
            ...process.env,
            ...(renderer === "mesa" && { EGL_PLATFORM: "surfaceless", LIBGL_ALWAYS_SOFTWARE: "1" }),
        },
        args: ["--enable-unsafe-webgpu", ...flags, ...offline, `--disable-features=${unwantedFeatures}`, ...args],
    });
}
