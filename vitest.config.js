import { defineConfig } from "vitest/config";
import { buildDefinitions } from "./scripts/build-definitions.js";

export default defineConfig({
  define: buildDefinitions(),
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
