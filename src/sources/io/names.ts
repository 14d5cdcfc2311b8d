// What a file's name says of its part in a folder, an archive or a list.

const rasterName = /\.(tiff?|png|jpe?g|webp|exr|asc|xyz|hgt|raw|r8|r16|r32|f32|bil|bip|bsq|flt|zip|gz)$/i;
const sideName = /\.(hdr|prj|wld|msk|ovr|stx|aux\.xml|[a-z]{2,4}w)$/i;
/** Folders, and what macOS and others add to an archive. */
const hiddenName = /\/$|(^|\/)\./;

export const extensionOf = (name: string): string => /\.(\w+)$/.exec(name)?.[1] ?? "";

/** The name less its extension, and less `.gz`. */
export const stemOf = (name: string): string => name.replace(/\.gz$/i, "").replace(/\.\w+$/, "");

export const isSideFile = (name: string): boolean => sideName.test(name) && !rasterName.test(name);

/** The name of a side file among `names`, in whatever case it is spelt. */
export function findBeside(names: string[], name: string, ending: string): string | undefined {
    const wanted = stemOf(name) + ending;
    return names.includes(wanted) ? wanted : names.find((each) => each.toLowerCase() === wanted.toLowerCase());
}

/** The names that are those of rasters: by their extension, or since a header lies beside them. */
export function rastersAmong(names: string[]): string[] {
    const shown = names.filter((name) => !hiddenName.test(name) && !isSideFile(name));
    const hasHeader = (name: string): boolean =>
        /\.(dem|dat|img|bin)$/i.test(name) && !!findBeside(names, name, ".hdr");
    const rasters = shown.filter((name) => rasterName.test(name) || hasHeader(name));
    const isPreview = (name: string): boolean => /(thumb|preview|browse|quicklook)[^/]*\.(png|jpe?g|webp)$/i.test(name);
    return rasters.every(isPreview) ? rasters : rasters.filter((name) => !isPreview(name));
}

/** The one raster among files, whatever notes and metadata come with it. */
export function onlyRaster(names: string[]): string {
    const known = rastersAmong(names);
    const found = known.length ? known : names.filter((name) => !hiddenName.test(name) && !isSideFile(name));
    if (found.length !== 1) {
        const list = found.length ? `: ${found.slice(0, 5).join(", ")}. Choose one, or bake tiles into one file` : "";
        throw new Error(`It must hold one raster, but it has ${found.length}${list}.`);
    }
    return found[0];
}
