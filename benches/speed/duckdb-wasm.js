// DuckDB-Wasm turning a log into paths, in the same browser as our page.

import { buildSync } from "esbuild";
import { inProject, pick, staticFiles } from "../../tests/browser/harness.js";
import { inBrowser } from "./browser.js";

const DISTRIBUTION = inProject("benches/node_modules/@duckdb/duckdb-wasm/dist");

/** On one thread rows keep the file's order, which is time order, so nothing need be sorted. */
const JOURNEYS = {
  eh: "string_agg(channel, '>')",
  coi: "string_agg(channel, '>' ORDER BY timestamp)",
};

/** @type {(path: string) => string} */
const query = (path) => `
  CREATE TABLE paths AS SELECT path, sum(conversion) AS conversions, count(*) AS journeys, sum(value) AS value
  FROM (SELECT ${path} AS path, max(conversion) AS conversion, sum(value) AS value
        FROM read_csv('log.csv', types = {'user_id': 'VARCHAR', 'value': 'DOUBLE'}) GROUP BY hash(user_id))
  GROUP BY path;
  SELECT path, conversions::DOUBLE AS conversions, journeys::DOUBLE AS journeys FROM paths ORDER BY 2 DESC LIMIT 1`;

/** @returns {import("node:http").RequestListener} */
function site() {
  const entryPoints = [`${DISTRIBUTION}/duckdb-browser.mjs`];
  const script = buildSync({ entryPoints, bundle: true, globalName: "duckdb", write: false }).outputFiles[0].text;
  const files = staticFiles(DISTRIBUTION);
  return (request, response) => {
    // Its threaded build needs cross-origin isolation.
    response.setHeader("cross-origin-opener-policy", "same-origin");
    response.setHeader("cross-origin-embedder-policy", "require-corp");
    if (request.url === "/duckdb.js") response.end(script);
    else if (request.url === "/")
      response.setHeader("content-type", "text/html").end('<script src="duckdb.js"></script>');
    else files(request, response);
  };
}

/**
 * Its start-up is not timed.
 * @param {string} log
 * @param {keyof typeof JOURNEYS} build "eh" has one thread, "coi" one per core
 */
export function timeDuckDbWasm(log, build) {
  const work = async (/** @type {import("playwright-core").Page} */ page) =>
    page.evaluate(
      async ({ picker, build, sql }) => {
        const { duckdb } = /** @type {any} */ (window);
        const address = (/** @type {string} */ name) => `${location.origin}/${name}`;
        const database = new duckdb.AsyncDuckDB(
          new duckdb.VoidLogger(),
          new Worker(`duckdb-browser-${build}.worker.js`),
        );
        const threads = build === "coi" ? address("duckdb-browser-coi.pthread.worker.js") : null;
        await database.instantiate(address(`duckdb-${build}.wasm`), threads);
        await database.open({ maximumThreads: threads ? navigator.hardwareConcurrency : 1 });
        const connection = await database.connect();
        const start = performance.now();
        await database.registerFileHandle(
          "log.csv",
          picker.files?.[0],
          duckdb.DuckDBDataProtocol.BROWSER_FILEREADER,
          true,
        );
        /** @type {{ path: string, conversions: number, journeys: number }} */
        const top = (await connection.query(sql)).get(0).toJSON();
        return { seconds: (performance.now() - start) / 1000, top };
      },
      { picker: await pick(page, [log]), build, sql: query(JOURNEYS[build]) },
    );
  return inBrowser(work, site());
}
