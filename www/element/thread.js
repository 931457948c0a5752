import { loadWorker } from "./assets.js";
import { connect } from "./channel.js";
import { WORKER_BLOCKED, WORKER_SILENT, workerCrashed } from "./faults.js";

/** @typedef {import("./channel.js").Fault} Fault */

const START_PATIENCE_MS = 10_000;

/** One worker, from its start to its end. Once it has ended, every call to it fails with the reason. */
export class Thread {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {ReturnType<typeof connect> | undefined} */
  #channel;
  /** @type {Fault | undefined} */
  #ended;
  /** @type {(fault: Fault) => void} */
  #onFailure;
  #calls = 0;
  /** Whether it has answered the handshake. */
  started = false;
  /** Settles when it has started, or never will. */
  ready;

  /**
   * @param {(...args: any[]) => unknown} serve answers the worker's own calls
   * @param {(fault: Fault) => void} onFailure
   */
  constructor(serve, onFailure) {
    this.#onFailure = onFailure;
    this.ready = this.#start(serve).catch((fault) => this.#fail(fault instanceof Error ? WORKER_BLOCKED : fault));
  }

  get busy() {
    return this.#calls > 0;
  }

  /** @type {(method: string, ...args: unknown[]) => Promise<any>} */
  async call(method, ...args) {
    this.#calls++;
    try {
      // A call goes out at once, unless it could overtake one that waited for the start.
      if (!this.started || this.#calls > 1) await this.ready;
      if (this.#ended) throw this.#ended;
      return await this.#channel?.call(method, ...args);
    } finally {
      this.#calls--;
    }
  }

  /** @param {Fault} fault */
  end(fault) {
    this.#ended ??= fault;
    this.#worker?.terminate();
    this.#channel?.abandon(fault);
  }

  /** @param {(...args: any[]) => unknown} serve */
  async #start(serve) {
    const { url, module } = await loadWorker();
    if (this.#ended) return;
    this.#worker = new Worker(url);
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#fail(this.started ? workerCrashed(undefined, event.message) : WORKER_BLOCKED);
    });
    this.#channel = connect(this.#worker, {
      serve,
      crashed: (panic, reason) => this.#fail(workerCrashed(panic, reason)),
    });
    const timer = setTimeout(() => this.#fail(WORKER_SILENT), START_PATIENCE_MS);
    await this.#channel.call("start", module).finally(() => clearTimeout(timer));
    this.started = true;
  }

  /** @param {Fault} fault */
  #fail(fault) {
    if (this.#ended) return;
    this.end(fault);
    this.#onFailure(fault);
  }
}
