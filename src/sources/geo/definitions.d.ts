declare module "proj4js-definitions" {
    const definitions: [code: string, definition: string][];
    export default definitions;
}
