export { decodeTile } from "./decodeTile.js";
