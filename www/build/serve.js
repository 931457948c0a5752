// Serves dist/ on loopback.

import { createServer } from "node:http";
import sirv from "sirv";

const port = Number(process.argv[2]);
createServer(sirv("dist", { dev: true }))
  .on("error", (error) => {
    console.error(`${error.message}. Give another port, as in ./dev serve ${port + 1}`);
    process.exitCode = 1;
  })
  .listen(port, "127.0.0.1", () => console.log(`Pathcredit is at http://127.0.0.1:${port}/ (Ctrl+C stops it)`));
