import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { run } from "./server.js";
import { mediansInTurn, timeOf } from "./timing.js";

// Each function here gets a peer ready, or throws with the reason why it cannot run.
// A server peer's `on(folder)` has the shape of product.js: a `launch` and a `search` that gives paths.

async function install(bench, name, version) {
  const prefix = resolve(bench.options.peers, `${name.split("/").at(-1)}-${version}`);
  const finished = join(prefix, "installed");
  if (!existsSync(finished)) {
    console.error(`Installing ${name} ${version} in ${prefix}…`);
    const userconfig = process.env.npm_config_userconfig ?? join(homedir(), ".npmrc");
    await run({
      command: "npm",
      args: ["install", "--prefix", prefix, "--ignore-scripts", "--no-audit", `${name}@${version}`],
      env: { ...process.env, ...bench.newHome(), npm_config_userconfig: userconfig },
    });
    writeFileSync(finished, "");
  }
  const folder = join(prefix, "node_modules", name);
  return { folder, version: JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version };
}

async function mcpvault(bench) {
  const installed = await install(bench, "@bitbonsai/mcpvault", "0.16");
  const script = join(installed.folder, "dist/server.js");
  return {
    description: `mcpvault ${installed.version} runs read-only and is asked with \`search_notes\`.`,
    on: (folder) => ({
      launch: { command: process.execPath, args: [script, folder, "--read-only"], env: bench.newHome() },
      async search(server, query) {
        const { text } = await server.call("search_notes", { query, limit: 10 });
        return JSON.parse(text).map((hit) => hit.p);
      },
    }),
  };
}

async function qmd(bench) {
  const command = bench.options.qmdNode;
  const node = (await run({ command, args: ["--print", "process.versions.node"] })).trim();
  if (Number.parseInt(node, 10) < 24) throw new Error(`it needs Node 24, not ${node}; give --qmd-node`);
  const installed = await install(bench, "@tobilu/qmd", "2.8");
  // Its launcher only starts this script in a second process, which is time that qmd is spared.
  const script = join(installed.folder, "dist/cli/qmd.js");
  return {
    description: `qmd ${installed.version} runs on Node ${node}, with keyword search alone and no reranking.`,
    on(folder) {
      const env = bench.newHome();
      return {
        index: () => run({ command, args: [script, "collection", "add", folder, "--name", "v"], env }),
        launch: { command, args: [script, "mcp"], env },
        async search(server, query) {
          // In its syntax a lone quote is an error, and a dash before a word excludes the word.
          const words = query.replace(/"|(?<!\S)-+/g, " ");
          const searches = [{ type: "lex", query: words }];
          const { data } = await server.call("query", { searches, rerank: false, limit: 10 });
          return data.results.map(({ file }) => file.replace(/^v\//, ""));
        },
      };
    },
  };
}

async function rg(bench) {
  const env = bench.newHome();
  const [version] = (await run({ command: "rg", args: ["--version"], env })).split("\n");
  const grep = (folder, word) =>
    run({ command: "rg", args: ["-il", "--fixed-strings", "--", word, folder], env }).catch((error) => {
      // It exits with 1 when nothing matches.
      if (error.code !== 1) throw error;
    });
  return {
    description: `\`rg -il\` is ${version} looking for one word, less the time it takes to start \`true\`.`,
    async medianTime(folder, words) {
      await grep(folder, words[0]);
      const { whole, spawn } = await mediansInTurn(words.length, {
        whole: (round) => timeOf(() => grep(folder, words[round])),
        spawn: () => timeOf(() => run({ command: "true", args: [], env })),
      });
      return whole - spawn;
    },
  };
}

export const PEERS = { mcpvault, qmd, rg };
