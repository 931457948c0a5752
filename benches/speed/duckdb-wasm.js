// DuckDB-Wasm turning a log into paths, in the same browser as our page.

import { buildSync } from "esbuild";
import { inProject, pick, staticFiles } from "../../tests/browser/harness.js";
import { inBrowser } from "./browser.js";

const DISTRIBUTION = inProject("benches/node_modules/@duckdb/duckdb-wasm/dist");

/** On one thread rows keep the file's order, which is time order, so nothing need be sorted. */
const QUERY = `
  CREATE TABLE paths AS SELECT path, sum(conversion) AS conversions, count(*) AS journeys, sum(value) AS value
  FROM (SELECT string_agg(channel, '>') AS path, max(conversion) AS conversion, sum(value) AS value
        FROM read_csv('log.csv', types = {'user_id': 'VARCHAR', 'value': 'DOUBLE'}) GROUP BY hash(user_id))
  GROUP BY path;
  SELECT path, conversions::DOUBLE AS conversions, journeys::DOUBLE AS journeys FROM paths ORDER BY 2 DESC LIMIT 1`;

/** @returns {import("node:http").RequestListener} */
function site() {
  const entryPoints = [`${DISTRIBUTION}/duckdb-browser.mjs`];
  const script = buildSync({ entryPoints, bundle: true, globalName: "duckdb", write: false }).outputFiles[0].text;
  const files = staticFiles(DISTRIBUTION);
  return (request, response) => {
    if (request.url === "/duckdb.js") response.end(script);
    else if (request.url === "/")
      response.setHeader("content-type", "text/html").end('<script src="duckdb.js"></script>');
    else files(request, response);
  };
}

/**
 * Its single-threaded build, since the threaded one is slower on a million rows and fails on ten million.
 * @param {string} log
 */
export function timeDuckDbWasm(log) {
  const work = async (/** @type {import("playwright-core").Page} */ page) =>
    page.evaluate(
      async ({ picker, sql }) => {
        const { duckdb } = /** @type {any} */ (window);
        const database = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), new Worker("duckdb-browser-eh.worker.js"));
        await database.instantiate(`${location.origin}/duckdb-eh.wasm`);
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
      { picker: await pick(page, [log]), sql: QUERY },
    );
  return inBrowser(work, site());
}
