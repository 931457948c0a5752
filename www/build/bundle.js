// Joins the element's modules in dist/ into one small path-credit.js, which loads in a single request.

import { rmSync } from "node:fs";
import { build } from "esbuild";

const ENTRY = "dist/path-credit.js";

const { metafile } = await build({
  entryPoints: [ENTRY],
  outfile: ENTRY,
  allowOverwrite: true,
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
});
for (const module of Object.keys(metafile.inputs)) if (module !== ENTRY) rmSync(module);
