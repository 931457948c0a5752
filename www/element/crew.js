import { Thread } from "./thread.js";

/** @typedef {import("./channel.js").Fault} Fault */

/**
 * A piece of work that any worker can do.
 * @typedef {object} Job
 * @property {(thread: Thread) => Promise<unknown>} run
 * @property {boolean} [needsStudy] only a worker that holds the journeys can do it
 * @property {number} [stage] lower stages go first
 * @property {string} [topic] a worker that did a job on this topic has part of the work ready
 */

/** @typedef {Job & { resolve: (result: unknown) => void, reject: (fault: Fault) => void }} QueuedJob */
/** @typedef {{ thread: Thread, jobs: number, hasStudy: boolean, topics: Set<string | undefined> }} Member */

/** Past this, reading the file is the limit, and each further worker only costs memory. */
const MOST_WORKERS = 8;

/** The lead worker, which holds the data, and the helpers that share its jobs. */
export class Crew {
  size = Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS);
  /** @type {Member} */
  #lead;
  /** @type {Member[]} */
  #helpers = [];
  /** @type {QueuedJob[]} */
  #queue = [];
  #onFailure;

  /**
   * @param {(...args: any[]) => unknown} serve answers the lead's calls
   * @param {(fault: Fault) => void} onFailure
   */
  constructor(serve, onFailure) {
    this.#onFailure = onFailure;
    this.#lead = this.#member(new Thread(serve, onFailure));
  }

  get lead() {
    return this.#lead.thread;
  }

  /** Starts helpers until there are `count`, or as many as the machine has room for. */
  hire(/** @type {number} */ count) {
    while (this.#helpers.length < Math.min(count, this.size - 1)) {
      // The others do the work of a helper that never starts.
      const thread = new Thread(
        () => {},
        (fault) => thread.started && this.#onFailure(fault),
      );
      this.#helpers.push(this.#member(thread));
    }
  }

  /** Gives `copies` helpers the journeys that the lead holds. */
  share(/** @type {Uint8Array} */ journeys, /** @type {string} */ settings, /** @type {number} */ copies) {
    this.hire(copies);
    for (const member of [this.#lead, ...this.#helpers]) {
      member.topics.clear();
      member.hasStudy = member === this.#lead;
    }
    this.#helpers.slice(0, copies).forEach((helper, index, chosen) => {
      // A helper that cannot take them has either not started or crashed, and both are dealt with elsewhere.
      helper.thread.call("adopt", index === chosen.length - 1 ? journeys : journeys.slice(), settings).catch(() => {});
      helper.hasStudy = true;
    });
  }

  /** @type {(job: Job) => Promise<unknown>} */
  submit(job) {
    return new Promise((resolve, reject) => {
      this.#queue.push({ ...job, resolve, reject });
      this.#dispatch();
    });
  }

  /** Drops the waiting jobs and the helpers, which hold nothing that cannot be made again. */
  dismiss(/** @type {Fault} */ fault) {
    for (const job of this.#queue.splice(0)) job.reject(fault);
    for (const helper of this.#helpers.splice(0)) helper.thread.end(fault);
  }

  /** @type {(thread: Thread) => Member} */
  #member(thread) {
    thread.ready.then(() => this.#dispatch());
    return { thread, jobs: 0, hasStudy: false, topics: new Set() };
  }

  #dispatch() {
    // In reading the lead comes last, since it also collects the rows. In an analysis it comes first and so gets the
    // first model, the slowest, which it then has ready for later questions and exports.
    const members = this.#queue[0]?.needsStudy ? [this.#lead, ...this.#helpers] : [...this.#helpers, this.#lead];
    for (const member of members) {
      const job = member.thread.started && member.jobs === 0 && this.#bestJob(member, members);
      if (!job) continue;
      this.#queue.splice(this.#queue.indexOf(job), 1);
      member.jobs++;
      member.topics.add(job.topic);
      job
        .run(member.thread)
        .then(job.resolve, job.reject)
        .finally(() => {
          member.jobs--;
          this.#dispatch();
        });
    }
  }

  /** The earliest stage first; within it a topic that this worker knows, and then one that no other does. */
  #bestJob(/** @type {Member} */ member, /** @type {Member[]} */ members) {
    const strangeness = (/** @type {Job} */ { topic }) =>
      member.topics.has(topic) ? 0 : members.some((other) => other.topics.has(topic)) ? 2 : 1;
    const rank = (/** @type {Job} */ job) => (job.stage ?? 0) + 2 * strangeness(job) ** 2;
    const possible = this.#queue.filter((job) => member.hasStudy || !job.needsStudy);
    return possible.sort((first, second) => rank(first) - rank(second))[0];
  }
}
