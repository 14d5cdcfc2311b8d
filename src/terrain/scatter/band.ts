import { fadingShare } from "../../shaders/scatter.js";

/** The distances from the focus between which one level of detail is drawn. */
export interface IBand {
    readonly near: number;
    readonly far: number;
    /** Whether an instance costs the GPU so much that none should be sent in vain. */
    readonly isHeavy: boolean;
}

/** The shares of a band's edge at which a fade starts and ends: a little more than the shader's, which has fewer bits. */
export const [fadeStart, fadeEnd] = [0.999 - fadingShare / 2, 1.001 + fadingShare / 2];
