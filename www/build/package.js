// Turns dist/ into packages/: the site as a zip, and the element as an npm tarball.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { zipSync } from "fflate";

const LICENCES = ["LICENSE-MIT", "LICENSE-APACHE"];

const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { encoding: "utf8" });
const { name, version, description, license } = JSON.parse(metadata).packages[0];

/** @type {(names: string[], folder: string) => Record<string, Buffer>} */
const contents = (names, folder) => Object.fromEntries(names.map((file) => [file, readFileSync(join(folder, file))]));

rmSync("packages", { recursive: true, force: true });
mkdirSync("packages");

const built = readdirSync("dist", { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [entry.name] : []));
const site = { ...contents(built, "dist"), ...contents(LICENCES, ".") };
writeFileSync(`packages/${name}-site-${version}.zip`, zipSync(site, { level: 9 }));

const manifest = {
  name,
  version,
  description,
  license,
  type: "module",
  sideEffects: true,
  types: "./types.d.ts",
  exports: { ".": { types: "./types.d.ts", default: "./path-credit.js" }, "./*": "./*" },
};
const element = {
  ...Object.fromEntries(Object.entries(site).filter(([file]) => /\.(js|ts|wasm)$|^LICENSE/.test(file))),
  "README.md": readFileSync("docs/embedding.md"),
  "package.json": JSON.stringify(manifest, null, 2),
};
const staging = mkdtempSync(join(tmpdir(), "pathcredit-"));
for (const [file, bytes] of Object.entries(element)) writeFileSync(join(staging, file), bytes);
execFileSync("npm", ["pack", staging, "--pack-destination=packages", "--loglevel=error"]);
rmSync(staging, { recursive: true });

for (const file of readdirSync("packages")) console.log(`packages/${file}`);
