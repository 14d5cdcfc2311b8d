// libwebp and MozJPEG. The browser's own decoders give pixels only through a canvas, which may alter them.
import createJpeg from "@jsquash/jpeg/codec/dec/mozjpeg_dec.js";
import jpegWasm from "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm";
import createWebp from "@jsquash/webp/codec/dec/webp_dec.js";
import webpWasm from "@jsquash/webp/codec/dec/webp_dec.wasm";

export default { JPEG: [createJpeg, jpegWasm], WebP: [createWebp, webpWasm] };
