import { fieldDistance, fieldGradient, traceField } from "./generated/read.js";
import { fieldOcclusion, fieldShadow } from "./generated/shade.js";

export const fieldFunctions = { fieldDistance, fieldGradient, fieldOcclusion, fieldShadow, traceField };
