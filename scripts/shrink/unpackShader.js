// Copied into dist. Most of a function's WGSL follows from its GLSL by these rules, so only the rest is stored.
const scalars = { float: "f32", int: "i32", uint: "u32" };

/** @param packed GLSL, with `'glsl@wgsl'` wherever the rules alone would not give the WGSL */
export function unpackShader(packed, others) {
    const version = (choice) => packed.replace(/'(.*?)@(.*?)'/g, choice);
    const wgsl = version("$2")
        .replace(/^(\w+) (.*?\))/m, (_, type, head) => `fn ${head.replace(/(\w+) (\w+)/g, "$2:$1")}->${type}`)
        .replace(/\w+ (\w+=[^=])/g, "var $1")
        .replace(/\bdo\{(.*?)\}while(.*?;)/g, "loop{$1continuing{break if!$2}}")
        .replace(/([+-])\1/g, "$1=1")
        .replace(/\b([iu]?)(vec\d|mat\dx\d)\b/g, (_, letter, shape) => shape + (letter || "f"))
        .replace(/\b(float|u?int)\b/g, (type) => scalars[type]);
    return { name: /[\w$]+(?=\()/.exec(packed)[0], glsl: version("$1"), wgsl, ...others };
}
