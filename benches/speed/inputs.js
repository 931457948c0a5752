// Simulated files for the benchmarks, kept between runs because the largest take a minute to write.

import { existsSync, mkdirSync, renameSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { simulate } from "../../tests/browser/harness.js";

const FOLDER = join(tmpdir(), "pathcredit-bench");
/** Set SEED to time files that nothing was profiled on. */
const SEED = process.env.SEED ?? "8117";

/** @type {(name: string, write: (path: string) => void) => string} */
export function kept(name, write) {
  const path = join(FOLDER, `${SEED}-${name}`);
  if (!existsSync(path)) {
    mkdirSync(FOLDER, { recursive: true });
    write(`${path}.part`);
    renameSync(`${path}.part`, path);
  }
  return path;
}

/** @type {(kind: "log" | "paths", users: number, channels: number, ...options: string[]) => string} */
export const simulated = (kind, users, channels, ...options) =>
  kept(`${[kind, users, channels, ...options].join("-")}.csv`, (path) =>
    simulate(kind, `--users=${users}`, `--channels=${channels}`, `--seed=${SEED}`, `--out=${path}`, ...options),
  );
