// Defines <path-credit>. The app inside it is Rust; this file gives it a shadow root, workers and a lifetime.

import { loadPage } from "./assets.js";
import { Mounted } from "./page.js";
import { Pool } from "./pool.js";
import { rehearse } from "./rehearsal.js";

/** @import { PathCreditMethods, Settings, Source } from "./types.js" */

/** The workers' code is most of the download, so it is fetched when someone first shows interest. */
const SIGNS_OF_INTEREST = ["pointermove", "pointerdown", "focusin", "dragenter"];

/** @type {(fault: unknown) => Error} */
function toError(fault) {
  if (fault instanceof Error) return fault;
  const { message, kind, file, line } = /** @type {import("./channel.js").Fault} */ (fault);
  return Object.assign(new Error(message), { kind, file, line });
}

/** @type {(source: Source, index: number) => File} */
function toFile(source, index) {
  // A File from another frame is no instance of this frame's class.
  const kind = Object.prototype.toString.call(source);
  if (kind === "[object File]") return /** @type {File} */ (source);
  if (kind === "[object Blob]" || typeof source === "string") return new File([source], `Data ${index + 1}`);
  throw new TypeError("load() takes a File, a Blob or a string, or a list of them.");
}

/** @type {(settings: Settings | undefined) => string | undefined} */
const toJson = (settings) => (settings == null ? undefined : JSON.stringify(settings));

/** @implements {PathCreditMethods} */
class PathCredit extends HTMLElement {
  static observedAttributes = ["hide-upload", "offline-url"];
  /** @type {PathCredit | undefined} */
  static #understudy;

  #root = this.attachShadow({ mode: "open" });
  #pool = new Pool(() => this === PathCredit.#understudy || PathCredit.#dismissUnderstudy());
  /** @type {Promise<Mounted> | undefined} */
  #app;

  constructor() {
    super();
    for (const type of SIGNS_OF_INTEREST) this.addEventListener(type, () => this.#anticipate(), { once: true });
  }

  connectedCallback() {
    this.#mount().catch(() => {});
  }

  disconnectedCallback() {
    // Moving an element removes it and puts it back at once, and that should lose nothing.
    queueMicrotask(() => this.isConnected || this.#release());
  }

  attributeChangedCallback() {
    this.#withApp((app) => app.refresh());
  }

  /** @type {PathCreditMethods["load"]} */
  async load(sources, settings) {
    const isList = typeof sources === "object" && sources !== null && Symbol.iterator in sources;
    const files = (isList ? [...sources] : [sources]).map(toFile);
    this.#pool.warmUp();
    return this.#ask((app) => app.load(files, toJson(settings)));
  }

  /** @type {PathCreditMethods["run"]} */
  async run(settings) {
    return this.#ask((app) => app.run(toJson(settings)));
  }

  cancel() {
    this.#withApp((app) => app.cancel());
  }

  #anticipate() {
    const isIdle = this.#pool.isIdle;
    this.#pool.warmUp();
    if (!isIdle || PathCredit.#understudy) return;
    PathCredit.#understudy = new PathCredit();
    // Whatever stops the rehearsal will be reported when it stops real work.
    rehearse(PathCredit.#understudy).then(PathCredit.#dismissUnderstudy, PathCredit.#dismissUnderstudy);
  }

  static #dismissUnderstudy() {
    if (PathCredit.#understudy) PathCredit.#understudy.#release();
  }

  #release() {
    this.#pool.open([]);
    this.#pool.close();
    this.#withApp((app) => app.unmount());
    this.#app = undefined;
  }

  /** @type {(call: (app: Mounted) => Promise<any>) => Promise<any>} */
  #ask(call) {
    return this.#mount()
      .then(call)
      .catch((fault) => Promise.reject(toError(fault)));
  }

  /** @param {(app: Mounted) => void} call */
  #withApp(call) {
    this.#app?.then(call, () => {});
  }

  #mount() {
    this.#app ??= loadPage().then(
      () => this.#start(),
      (fault) => this.#showFailure(toError(fault)),
    );
    return this.#app;
  }

  #start() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(Mounted.styles());
    this.#root.adoptedStyleSheets = [sheet];
    const container = document.createElement("div");
    this.#root.replaceChildren(container);
    return new Mounted(this, container, this.#pool, (type, detail) => this.#announce(type, detail));
  }

  /** @type {(error: Error) => never} */
  #showFailure(error) {
    this.#app = undefined;
    const message = Object.assign(document.createElement("p"), { role: "alert", textContent: error.message });
    this.#root.replaceChildren(message);
    this.#announce("error", error);
    throw error;
  }

  /** @type {(type: string, detail: unknown) => void} */
  #announce(type, detail) {
    // A listener may call back into the app, so it waits until Rust has returned.
    const event = new CustomEvent(type, { detail: type === "error" ? toError(detail) : detail });
    queueMicrotask(() => this.dispatchEvent(event));
  }
}

if (!customElements.get("path-credit")) customElements.define("path-credit", PathCredit);
