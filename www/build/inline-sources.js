// The one-file page's stand-in for sources.js: each file is inside the page, as base64 of xz, which is a quarter
// smaller than gzip.

import { XzReadableStream } from "xz-decompress";

/** Unpacking takes long enough to be felt, so the page gets a turn this often. */
const TURN_MS = 20;

/** @type {typeof import("../element/sources.js").fetchAsset} */
export async function fetchAsset(name) {
  const text = atob(document.getElementById(name)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  let lastTurn = performance.now();
  const inTurns = new TransformStream({
    async transform(chunk, output) {
      output.enqueue(chunk);
      if (performance.now() - lastTurn < TURN_MS) return;
      await new Promise((wake) => setTimeout(wake));
      lastTurn = performance.now();
    },
  });
  const packed = /** @type {ReadableStream<Uint8Array>} */ (new Response(bytes).body);
  return new Response(new XzReadableStream(packed).pipeThrough(inTurns));
}
