// What the browser tests and benchmarks share: the built site on loopback, Chromium, and the command line.
// @ts-nocheck Test code is not type-checked, though the benchmarks import this file.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import sirv from "sirv";

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const DIST = inProject("dist");
const BINARIES = process.env.PATHCREDIT_BINARIES ?? inProject("target/release");

export function findProgram(override, names) {
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[override] ?? places.find(existsSync);
  if (!found) throw new Error(`Found no ${names[0]} on PATH. Set ${override} to its path.`);
  return found;
}

export const launchChromium = () =>
  chromium.launch({ executablePath: findProgram("PATHCREDIT_CHROMIUM", ["chromium", "google-chrome"]) });

export const staticFiles = (folder = DIST) => sirv(folder, { dev: true });

/** A server on a free loopback port, which records the requests that reach it. */
export async function serve(handle = staticFiles()) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ method: request.method, url: request.url });
    handle(request, response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, close };
}

/**
 * Call at the top of a test file. `await site.open(t, options)` then gives a new page that closes with the test, and
 * fails it if the page throws or breaks its content security policy. The options are those of Playwright's newContext,
 * plus `url`, `beforeLoad(page)` and `faultsExpected`.
 */
export function useSite(handle) {
  const site = {};
  before(async () => {
    [site.server, site.browser] = await Promise.all([serve(handle), launchChromium()]);
  });
  after(async () => {
    await site.browser.close();
    site.server.close();
  });
  site.open = async (t, { url = "", beforeLoad, faultsExpected, ...options } = {}) => {
    const context = await site.browser.newContext({
      viewport: { width: 1440, height: 900 },
      locale: "en-US",
      ...options,
    });
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    t.after(async () => {
      await context.close();
      if (faults.length > 0 && !faultsExpected) throw new Error(faults.join("\n"));
    });
    await beforeLoad?.(page);
    await page.goto(new URL(url, site.server.url).href);
    return page;
  };
  return site;
}

/** A file input that holds these files from disk. */
export async function pick(page, paths) {
  const picker = await page.evaluateHandle(() =>
    Object.assign(document.createElement("input"), { type: "file", multiple: true }),
  );
  await picker.setInputFiles(paths);
  return picker;
}

/** Hands files on disk to an element's `load`, as File objects. */
export async function loadFiles(page, paths, settings, selector = "path-credit") {
  const picker = await pick(page, paths);
  return page
    .locator(selector)
    .evaluate((element, [picker, settings]) => element.load(picker.files, settings), [picker, settings]);
}

export const run = (page, settings, selector = "path-credit") =>
  page.locator(selector).evaluate((element, settings) => element.run(settings), settings);

/** Does `action`, and gives the name and bytes of the download that it starts. */
export async function download(page, action) {
  const [started] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: started.suggestedFilename(), bytes: readFileSync(await started.path()) };
}

let scratch;

/** A path in a folder that is removed when the process ends. With `contents`, the file is written too. */
export function scratchFile(name, contents) {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), "pathcredit-"));
    process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  }
  if (contents !== undefined) writeFileSync(join(scratch, name), contents);
  return join(scratch, name);
}

export const COMMAND = join(BINARIES, "pathcredit");
const output = (program, args) => execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
export const command = (...args) => output(COMMAND, args);
export const simulate = (...args) => output(join(BINARIES, "examples/simulate"), args);
