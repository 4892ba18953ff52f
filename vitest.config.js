import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { partition } from "es-toolkit";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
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

/** Under "development", remark's parser loads a slow build that does not ship. As an option, this would only add to it. */
const withoutDevelopmentBuilds = {
  name: "without-development-builds",
  configResolved: ({ ssr }) => void Object.assign(ssr.resolve, { conditions: ["node"] }),
};

/** Tests run much code a few times each. Left to itself, V8 spends a third of their time on optimizing it. */
const execArgv = [
  "--max-inlined-bytecode-size-cumulative=0",
  "--no-flush-bytecode",
  "--min-semi-space-size=16",
  // Later versions have no such flag.
  ...(process.version.startsWith("v20.") ? ["--interrupt-budget=200000"] : []),
];

const project = (name, test) => ({
  define: buildDefinitions(),
  plugins: [withoutDevelopmentBuilds],
  test: {
    name,
    execArgv,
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
  // The more memory a worker has, the longer it takes to start git. With this, glibc gives back what is freed.
  process.env.GLIBC_TUNABLES = "glibc.malloc.mmap_threshold=65536:glibc.malloc.trim_threshold=1000000";
  return [
    project("shared", { include: ["test/**/*.test.ts"], exclude: mocking, isolate: false, ...runByNode }),
    project("isolated", { include: mocking }),
  ];
}

const SLOW = /\/test\/(app|studio|package)\/|hidden-pages|half-typed/;

/** In a fresh clone vitest goes by size, and one core would be left alone with a short file that runs long. */
class SlowFilesFirst extends BaseSequencer {
  async sort(specifications) {
    // An isolated file among the others would end a worker that is warm.
    const goesFirst = ({ project, moduleId }) => project.config.isolate || SLOW.test(moduleId);
    return partition(await super.sort(specifications), goesFirst).flat();
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    projects: projectsOf(mode),
    sequence: { sequencer: SlowFilesFirst },
    // One more than the cores, for while a test waits. Each further one would load and warm up the source again.
    maxWorkers: availableParallelism() + 1,
  },
}));
