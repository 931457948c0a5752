/**
 * What a worker runs. This function's text becomes the worker's script, so it uses nothing from outside itself.
 *
 * @param {typeof import("./channel.js").connect} connect
 * @param {import("./worker.js").WorkerExports} engine
 */
export function workerMain(connect, engine) {
  /** @type {string | undefined} */
  let panic;

  /**
   * Frees a buffer once it has been copied into wasm. Left to the collector, hundreds of megabytes would pile up.
   * @template T
   * @param {ArrayBuffer} buffer
   * @param {(bytes: Uint8Array) => T} use
   */
  function consume(buffer, use) {
    const result = use(new Uint8Array(buffer));
    buffer.transfer?.(0);
    return result;
  }

  let scratch = new ArrayBuffer(0);

  /**
   * Streaming into one buffer that is used again and again is several times faster than `arrayBuffer()`.
   * @param {Blob} slice
   */
  async function stream(slice) {
    // The spare byte lets the last read report the end.
    if (scratch.byteLength <= slice.size) scratch = new ArrayBuffer(slice.size + 1);
    const reader = slice.stream().getReader({ mode: "byob" });
    for (let filled = 0; ; ) {
      const { value, done } = await reader.read(new Uint8Array(scratch, filled));
      scratch = /** @type {ArrayBuffer} */ (value?.buffer);
      if (done) return new Uint8Array(scratch, 0, filled);
      filled += value.length;
    }
  }

  const page = connect(/** @type {any} */ (self), {
    async start(/** @type {WebAssembly.Module} */ module) {
      await engine({ module_or_path: module });
      engine.onPanic((message) => {
        panic = message;
      });
    },
    request: (id, json, files, workers) => {
      const call = (/** @type {string} */ method, /** @type {unknown[]} */ args) =>
        page.call("serve", id, method, ...args);
      return engine.answer(json, files, workers, { call, tell: (method, args) => call(method, args).catch(() => {}) });
    },
    parse: (job, text) => consume(text, (bytes) => engine.parse(job, bytes)),
    /** Answers with nothing if this worker cannot read the slice. */
    parseSlice: (job, slice) =>
      stream(slice).then(
        (bytes) => (bytes.length === slice.size ? engine.parse(job, bytes) : undefined),
        () => undefined,
      ),
    adopt: (journeys, settings) => consume(journeys, (bytes) => engine.adopt(bytes, settings)),
    compute: (task) => engine.compute(task),
  });

  const crashed = (/** @type {unknown} */ reason) => page.call("crashed", panic, String(reason));
  self.addEventListener("unhandledrejection", (event) => crashed(event.reason));
  self.addEventListener("error", (event) => {
    event.preventDefault();
    crashed(event.message);
  });
}
