import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { generateBrain } from "./brains/generated.js";
import { repeatPages } from "./brains/repeated.js";
import { readSciFact, writeSciFact } from "./brains/scifact.js";
import { PEERS } from "./peers.js";
import { product } from "./product.js";
import { Server } from "./server.js";
import { timeOf } from "./timing.js";

/** Ends a section that lacks something. The message says what. */
export class CannotRun extends Error {}

/** What one section works with. All that it makes or starts here is gone when the section ends. */
export class Workbench {
  notes = [];
  #scratch = realpathSync(mkdtempSync(join(tmpdir(), "pagetools-bench-")));
  #cleanUps = [];

  constructor(options) {
    this.options = options;
  }

  /** A count for a real run, or for one with --quick. */
  size(real, quick = 1) {
    return this.options.quick ? quick : real;
  }

  /** A line to print under the section's table. */
  note(text) {
    this.notes.push(text);
  }

  onClose(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  newFolder() {
    return mkdtempSync(join(this.#scratch, "f"));
  }

  /** An environment with an empty home, so with cold caches and none of the user's settings. */
  newHome() {
    const home = this.newFolder();
    return {
      PATH: process.env.PATH,
      HOME: home,
      XDG_CACHE_HOME: join(home, "cache"),
      XDG_CONFIG_HOME: join(home, "config"),
      XDG_STATE_HOME: join(home, "state"),
    };
  }

  /** A new copy of the SciFact brain: `{ folder, pages: [{ path, title }], queries: [{ text, gains }] }`. */
  scifactBrain(pageCount = this.size(Number.POSITIVE_INFINITY, 300)) {
    if (!this.options.scifact) throw new CannotRun("SciFact is needed: give its folder with --scifact.");
    return writeSciFact(this.newFolder(), readSciFact(this.options.scifact), pageCount);
  }

  /** A new brain with links, front matter, tasks and git history; see brains/generated.js. */
  generatedBrain(pageCount = this.size(5_000, 300)) {
    return generateBrain(this.newFolder(), pageCount, this.newHome());
  }

  /** A new brain of real long pages, repeated: `{ folder, pages: [{ path }], queries }`. */
  manualsBrain(pageCount) {
    if (!this.options.manuals)
      throw new CannotRun("Long pages are needed: give their folders with --manuals.");
    return repeatPages(this.newFolder(), this.options.manuals, pageCount);
  }

  /** pagetools with a cold cache: `{ launch, search(server, query), command(...args) }`. */
  product(folder, env = this.newHome()) {
    return product(resolve(this.options.cli), folder, env);
  }

  /** One of peers.js, or nothing and a note if it cannot run. */
  async peer(name) {
    try {
      const peer = await PEERS[name](this);
      this.note(peer.description);
      return peer;
    } catch (error) {
      this.note(`${name} cannot run: ${error.message.replace(/\s+/g, " ").slice(0, 400)}`);
      return undefined;
    }
  }

  /** Spawns a server and shakes hands with it. */
  async start(launch) {
    const server = new Server(launch);
    this.onClose(() => server.close());
    await server.connect();
    return server;
  }

  /** Spawns a server, and gives it with the time until `ask` had its answer. */
  async startUntil(launch, ask) {
    let server;
    const time = await timeOf(async () => {
      server = await this.start(launch);
      await ask(server);
    });
    return { time, server };
  }

  /** The time from spawning a server until `ask` has its answer. The server is then stopped. */
  async timeToAnswer(launch, ask) {
    const { time, server } = await this.startUntil(launch, ask);
    await server.close();
    return time;
  }

  async close() {
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp();
    rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
