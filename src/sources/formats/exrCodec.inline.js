// The Rust crate exr. Its package's own entry point would fetch the WebAssembly from beside itself.
export {
    default as start,
    readExr,
} from "../../../node_modules/exrs/node_modules/exrs-raw-wasm-bindgen/exrs_raw_wasm_bindgen.js";
export { default as wasm } from "../../../node_modules/exrs/node_modules/exrs-raw-wasm-bindgen/exrs_raw_wasm_bindgen_bg.wasm";
