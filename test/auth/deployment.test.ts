import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, startCommand } from "../support/command.js";
import { commit, git, makeFolder, PROJECT } from "../support/folders.js";
import { connectHttp } from "../support/http.js";
import { PASSWORD } from "../support/sign-in.js";

const PAGE = readFileSync(join(PROJECT, "docs/guide/team-server.md"), "utf8");
const [, GUIDE] = /## From an empty machine\n(.*?)\n## /s.exec(PAGE);

/** What needs root has a stand-in: the test's own user plays `pagetools`, and the test starts the service. */
const STAND_INS = `
useradd() { mkdir -p "$4"; }
install() { mkdir -p "\${@: -1}"; }
runuser() { "\${@:4}"; }
systemctl() { :; }
pagetools() { "${process.execPath}" "${CLI}" "$@"; }
`;

function shell(script: string) {
  return execFileSync("bash", ["-euc", STAND_INS + script], {
    input: `${PASSWORD}\n`,
    encoding: "utf8",
    stdio: "pipe",
  });
}

test.skipIf(process.platform === "win32")(
  "the deployment guide's commands lead to a server that writes and syncs",
  async () => {
    const machine = makeFolder();
    const [team, remote] = ["team", "handbook.git"].map((name) => join(machine, name));
    for (const folder of ["etc/systemd/system", "etc/cron.d"])
      mkdirSync(join(machine, folder), { recursive: true });
    commit(team, "Bo", "2026-01-01", { "menu.md": "Soup.\n", "hr/pay.md": "Bands.\n" });
    git(machine, ["clone", "--bare", team, remote]);
    // Every absolute path but these leads into the test's folder, so that no command touches the real machine.
    const commands = [...GUIDE.matchAll(/```sh\n(.*?)```/gs)]
      .map(([, block]) => block.replace(/(?<=[ =>"'])\/(?!usr\/local\/bin:|dev\/null)/g, `${machine}/`))
      .join("");
    shell(commands.replace(/git@\S+/g, remote));

    const installed = (path: string) =>
      readFileSync(join(machine, "etc", path), "utf8").replaceAll("\\\n", "");
    const [, serve] = /^ExecStart=pagetools (.*)/m.exec(installed("systemd/system/pagetools.service"));
    const [, sync] = /^(?:\* ){5}pagetools (.*)/m.exec(installed("cron.d/pagetools"));
    const server = await startCommand([...serve.split(/ +/), "--port", "0"]);
    const token = shell(`pagetools users token ada --state-dir ${machine}/var/lib/pagetools`).trim();
    const { call } = await connectHttp(server.line, { token });
    expect((await call("read_page", { path: "hr/pay.md", at: "2026-01-01" })).text).toContain("Bands.");
    expect(await call("write_page", { path: "news.md", content: "News.\n" })).toMatchObject({
      isError: false,
    });

    commit(team, "Bo", "2026-01-02", { "menu.md": "Stew.\n" });
    git(team, ["push", remote, "main"]);
    shell(sync);
    expect(git(remote, ["log", "-1", "--format=%an <%ae>"])).toBe("ada <ada@example.com>\n");
    expect((await call("read_page", { path: "menu" })).text).toContain("Stew.");
    expect(server.stderr()).not.toContain('"warning"');
  },
);
