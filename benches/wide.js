// Times every feature through the page and the command line on small, large, wide and long inputs, to find the worst.
// Arguments choose inputs by name.

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { COMMAND, download, inProject, scratchFile } from "../tests/browser/harness.js";
import { inBrowser, timeElement } from "./speed/browser.js";
import { kept, simulated } from "./speed/inputs.js";

/** @import { Page } from "playwright-core" */
/** @import { ModelName, PathCreditElement, Settings } from "../www/element/types.js" */

/** @type {Settings} */
const CREDIT_ONLY = { validation: "off", intervals: false };
/** @type {Settings} */
const CHEAPEST = { ...CREDIT_ONLY, models: ["last-touch"] };
/** @type {ModelName[][]} */
const MODEL_GROUPS = [
  ["last-touch", "first-touch", "last-non-direct", "linear", "position", "time-decay"],
  ["markov"],
  ["markov-odds"],
  ["markov-ensemble"],
  ["logistic"],
  ["shapley"],
  ["incremental"],
];

/** @type {Record<string, () => string>} */
const INPUTS = {
  small: () => simulated("log", 2_500, 5, "--details", "--mechanism=idle-reach"),
  large: () => simulated("log", 2_500_000, 5),
  "small-wide": () => simulated("log", 2_500, 1000),
  wide: () => simulated("log", 2_500_000, 1000),
  widest: () => simulated("log", 250_000, 10_000),
  long: () => simulated("log", 50_000, 12, "--mean-length=200", "--mechanism=idle-reach"),
  longest: () => simulated("log", 200, 12, "--mean-length=5000", "--mechanism=fading"),
};

/** @type {Record<string, Settings>} */
const WORK = {
  ...Object.fromEntries(
    MODEL_GROUPS.map((models) => [models.length > 1 ? "the six rules" : models[0], { ...CREDIT_ONLY, models }]),
  ),
  "markov, order 3": { ...CREDIT_ONLY, models: ["markov"], markov: { order: 3 } },
  "a rule change": { ...CHEAPEST, rules: { lookback_days: 14, collapse_repeats: true } },
  "all models and validation": { intervals: false, rules: {} },
  "everything (defaults)": { rules: {} },
};

/** The page's name for each export, and the command's arguments. */
const EXPORTS = {
  workbook: { button: /Excel/, args: ["run", "--model=linear", "--format=xlsx"] },
  "HTML report": { button: /HTML/, args: ["run", "--model=linear", "--format=html"] },
  "credit per conversion": { button: /per conversion/i, args: ["conversions", "--model=linear"] },
};

const SHAPES = ["gzip", "zip", "xlsx", "utf-16", "two-files", "steps", "counts"];

/** @type {(work: () => unknown) => Promise<number>} */
async function secondsFor(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** @type {(args: string[], files: string[], settings: Settings) => Promise<number>} */
function timeCommand(args, files, settings) {
  const saved = scratchFile("settings.json", JSON.stringify(settings));
  return secondsFor(() => execFileSync(COMMAND, [...args, ...files, "--settings", saved], { stdio: "ignore" }));
}

/** @type {(page: Page, settings: Settings) => Promise<string[]>} */
const runInPage = (page, settings) =>
  page.evaluate(async (settings) => {
    const report = await /** @type {PathCreditElement} */ (document.querySelector("path-credit")).run(settings);
    return Object.entries(report.models).flatMap(([name, model]) => (model.unavailable ? [name] : []));
  }, settings);

/** How long after Cancel the run has ended and no worker is still at it, which a new small run proves. */
const timeCancel = (/** @type {Page} */ page) =>
  page.evaluate(async () => {
    const element = /** @type {PathCreditElement} */ (document.querySelector("path-credit"));
    const running = element.run({ seed: 2 }).catch(() => {});
    await new Promise((wake) => setTimeout(wake, 100));
    const start = performance.now();
    element.cancel();
    await running;
    await element.load("path,conversions\nEmail,1");
    return (performance.now() - start) / 1000;
  });

/** @type {(work: string, page: number, command?: number) => void} */
const printRow = (work, page, command) =>
  console.log(`| ${work} | ${page.toFixed(2)} | ${command?.toFixed(2) ?? ""} |`);

/** @type {(title: string) => void} */
const printHead = (title) =>
  console.log(`\n| ${title} | Page, s | Command (reading included), s |\n| --- | --- | --- |`);

/** @type {(name: string, log: string) => Promise<void>} */
async function timeFeatures(name, log) {
  printHead(`${name}, ${(statSync(log).size / 1e6).toFixed(1)} MB`);
  const { megabytes, longestTask } = await inBrowser(async (page) => {
    const tasks = await page.evaluateHandle(() => {
      const durations = [0];
      const note = (/** @type {PerformanceEntry} */ task) => durations.push(task.duration);
      new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type: "longtask" });
      return durations;
    });
    printRow("reading", (await timeElement(page, [log], CHEAPEST)).load, await timeCommand(["run"], [log], CHEAPEST));
    for (const [work, given] of Object.entries(WORK)) {
      const settings = { models: null, validation: /** @type {const} */ ("folds"), intervals: true, ...given };
      /** @type {string[]} */
      let unavailable = [];
      const seconds = await secondsFor(async () => {
        unavailable = await runInPage(page, settings);
      });
      const label = unavailable.length > 0 ? `${work} (unavailable: ${unavailable.join(", ")})` : work;
      printRow(label, seconds, await timeCommand(["run"], [log], settings));
    }
    for (const tab of await page.getByRole("tab").all()) await tab.click();
    for (const [work, { button, args }] of Object.entries(EXPORTS)) {
      await page.getByText("Export", { exact: true }).click();
      const seconds = await secondsFor(() => download(page, () => page.getByText(button).first().click()));
      printRow(work, seconds, await timeCommand(args, [log], CREDIT_ONLY));
    }
    printRow("Cancel", await timeCancel(page));
    return { longestTask: Math.max(...(await tasks.jsonValue())) };
  });
  const longest = longestTask > 0 ? `${longestTask} ms` : "under 50 ms";
  console.log(`\nPeak memory ${megabytes.toFixed(0)} MB; longest task on the page's thread ${longest}.`);
}

/** @type {(users: number) => Promise<void>} */
async function timeShapes(users) {
  printHead(`Reading ${users.toLocaleString("en")} users`);
  const log = simulated("log", users, 5);
  /** @type {(shape: string) => string} */
  const reshaped = (shape) =>
    kept(`${users}-${shape}`, (path) =>
      execFileSync("python", [inProject("benches/speed/reshape.py"), shape, log, path]),
    );
  /** @type {Record<string, string[]>} */
  const inputs = { paths: [simulated("paths", users, 5)] };
  for (const shape of SHAPES)
    inputs[shape] = shape === "two-files" ? ["touches", "conversions"].map(reshaped) : [reshaped(shape)];
  for (const [shape, files] of Object.entries(inputs)) {
    /** @type {Settings} */
    const settings = { ...CREDIT_ONLY, models: ["linear"] };
    const { load } = await inBrowser((page) => timeElement(page, files, settings));
    printRow(shape, load, await timeCommand(["run"], files, settings));
  }
}

/** @type {Record<string, () => Promise<void>>} */
const PARTS = {
  ...Object.fromEntries(Object.entries(INPUTS).map(([name, log]) => [name, () => timeFeatures(name, log())])),
  "small-shapes": () => timeShapes(2_500),
  "large-shapes": () => timeShapes(2_500_000),
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();
