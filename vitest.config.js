import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { buildDefinitions, ROOT } from "./scripts/build-definitions.js";
import { COMPILED } from "./test/support/compile.js";

// Loading the source anew for each file would take longer than most tests do, so files share their worker's
// modules. A file that replaces a module needs its own.
const files = readdirSync(join(ROOT, "test"), { recursive: true })
  .filter((name) => name.endsWith(".test.ts"))
  .map((name) => `test/${name.replaceAll("\\", "/")}`);
const mocking = files.filter((file) => /\bvi\.(do)?mock\(/i.test(readFileSync(join(ROOT, file), "utf8")));

const runByNode = {
  globalSetup: "test/support/compile.js",
  alias: [{ find: /^(\.\.\/)+src\//, replacement: `${COMPILED}/` }],
  server: { deps: { external: [/\/\.compiled\//] } },
};

const project = (name, test) => ({
  define: buildDefinitions(),
  // Without "development", under which remark's parser loads a slow build that does not ship.
  ssr: { resolve: { conditions: ["node"] } },
  test: {
    name,
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    restoreMocks: true,
    unstubEnvs: true,
    ...test,
  },
});

/** Suites that need the network, each run as a mode of its own. */
const ONLINE = {
  conformance: "test/conformance/suite.ts",
  install: "test/package/from-registry.ts",
  model: "test/model/default-model.ts",
};

function projectsOf(mode) {
  if (mode in ONLINE) return [project(mode, { include: [ONLINE[mode]] })];
  // Node parses these certificates at each start, and the other tests have no use for them.
  delete process.env.NODE_EXTRA_CA_CERTS;
  return [
    project("shared", { include: ["test/**/*.test.ts"], exclude: mocking, isolate: false, ...runByNode }),
    project("isolated", { include: mocking }),
  ];
}

export default defineConfig(({ mode }) => ({
  // The tests mostly wait for other processes, so even two cores can run several files.
  test: { projects: projectsOf(mode), maxWorkers: Math.max(availableParallelism(), 4) },
}));
