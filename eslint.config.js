import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
    { ignores: ["**/dist", ".cache", "**/generated", "tests/output", "docs/reference"] },
    js.configs.recommended,
    typescript.configs.recommended,
    { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
    {
        files: ["src/**/*.ts", "playground/**/*.ts"],
        rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
    },
    {
        files: ["src/**", "playground/**"],
        rules: {
            "no-restricted-syntax": [
                "error",
                {
                    selector:
                        "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML|srcdoc)$/]",
                    message: "File names, URLs and credits must stay text. Use textContent.",
                },
            ],
        },
    },
    {
        // A template adds its functions to a scope.
        files: ["src/**/*.glsl.ts"],
        rules: { "@typescript-eslint/no-unused-expressions": ["error", { allowTaggedTemplates: true }] },
    },
    {
        // The globals of Babylon's playground.
        files: ["playground/examples/**"],
        languageOptions: {
            globals: {
                BABYLON: "readonly",
                CLIPMAPS: "readonly",
                engine: "readonly",
                canvas: "readonly",
                HavokPhysics: "readonly",
                NAVIGATION: "readonly",
            },
        },
    },
    {
        // These run in pages that load the UMD bundles.
        files: ["tests/**", "bench/**", "scripts/docsPictures.js"],
        languageOptions: {
            globals: {
                BABYLON: "readonly",
                CLIPMAPS: "readonly",
                kit: "readonly",
                TREES: "readonly",
                groves: "readonly",
                editorKit: "readonly",
                stage: "readonly",
                scene: "readonly",
                terrain: "readonly",
                planet: "readonly",
                manager: "readonly",
                meter: "readonly",
                HavokPhysics: "readonly",
                flights: "readonly",
            },
        },
    },
);
