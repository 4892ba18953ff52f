import { availableParallelism } from "node:os";
import { partition } from "es-toolkit";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { buildDefinitions } from "./scripts/build-definitions.js";
import { COMPILED } from "./test/support/compile.js";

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

/** Suites that need the network or build the project again, each run as a mode of its own. */
const APART = {
  conformance: { include: ["test/conformance/suite.ts"] },
  install: { include: ["test/install/*.test.ts"], testTimeout: 600_000 },
  model: { include: ["test/model/default-model.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
};

function suiteOf(mode) {
  if (mode in APART) return APART[mode];
  // Node parses these certificates at each start, and the other tests have no use for them.
  delete process.env.NODE_EXTRA_CA_CERTS;
  // The more memory a worker has, the longer it takes to start git. With this, glibc gives back what is freed.
  process.env.GLIBC_TUNABLES = "glibc.malloc.mmap_threshold=65536:glibc.malloc.trim_threshold=1000000";
  return {
    include: ["test/**/*.test.ts"],
    exclude: APART.install.include,
    // Loading the source anew for each file would take longer than most tests do. So no test can use `vi.mock`.
    isolate: false,
    globalSetup: "test/support/compile.js",
    alias: [{ find: /^(\.\.\/)+src\//, replacement: `${COMPILED}/` }],
    server: { deps: { external: [/\/\.compiled\//] } },
  };
}

const SLOW = /\/test\/(app|studio)\/|hidden-pages|half-typed/;

/** In a fresh clone vitest goes by size, and one core would be left alone with a short file that runs long. */
class SlowFilesFirst extends BaseSequencer {
  async sort(specifications) {
    return partition(await super.sort(specifications), ({ moduleId }) => SLOW.test(moduleId)).flat();
  }
}

export default defineConfig(({ mode }) => ({
  define: buildDefinitions(),
  plugins: [withoutDevelopmentBuilds],
  test: {
    execArgv,
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    restoreMocks: true,
    unstubEnvs: true,
    sequence: { sequencer: SlowFilesFirst },
    // One more than the cores, for while a test waits. Each further one would load and warm up the source again.
    maxWorkers: availableParallelism() + 1,
    ...suiteOf(mode),
  },
}));
