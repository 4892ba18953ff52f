/** The pages that a list or table in a result links to, in order. */
export function pathsIn(text) {
  return [...text.matchAll(/^[-|] \[.*?(?<!\\)\]\(([^)]+)\)/gm)].map((match) => match[1]);
}

/** pagetools on one folder. `env` holds its home, and so its cache. */
export function product(cli, folder, env) {
  const command = (...args) => ({ command: process.execPath, args: [cli, ...args], env });
  return {
    command,
    launch: command("serve", folder),
    search: async (server, query) => pathsIn((await server.call("search_pages", { query })).text),
  };
}
