/** The most taps along a pixel's footprint. */
export const mostTaps = 16;
