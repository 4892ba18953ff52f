import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import "./spare-threads.js";

// No test reads or writes the user's own caches, settings or git configuration.
const home = mkdtempSync(join(tmpdir(), "pagetools-home-"));
Object.assign(process.env, {
  XDG_CACHE_HOME: join(home, "cache"),
  XDG_STATE_HOME: join(home, "state"),
  XDG_CONFIG_HOME: join(home, "config"),
  GIT_CONFIG_GLOBAL: join(home, "gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
  TZ: "UTC",
});
delete process.env.FORCE_COLOR;
afterAll(() => rmSync(home, { recursive: true, force: true }));
