/** Set in a shader that draws into a cache. */
export const fillDefine = "CLIPMAP_FILL";
