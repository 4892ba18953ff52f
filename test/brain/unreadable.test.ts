import fs, { utimesSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pick } from "es-toolkit";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Thread } from "../../src/platform/thread.js";
import { toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";

// A sync service has offloaded these files, by name. A read of one waits for its promise, or fails with it.
const offloaded = new Map();
// Names that the system refuses to open. A mode would not do, as it does not stop root.
const forbidden = new Set();

function changeFs(functions) {
  Object.assign(fs, functions);
  syncBuiltinESMExports();
}

beforeEach(() => {
  offloaded.clear();
  forbidden.clear();
  const real = pick(fs, ["readFile", "readdirSync", "readFileSync"]);
  changeFs({
    readFile(path, options, done) {
      const fetch = offloaded.get(basename(path)) ?? (async () => undefined);
      fetch().then(() => real.readFile(path, options, done), done);
    },
    readdirSync(path, options) {
      if (forbidden.has(basename(path))) throw Object.assign(new Error(), { code: "EACCES" });
      return real.readdirSync(path, options);
    },
    readFileSync(path, options) {
      if (forbidden.has(basename(String(path)))) throw Object.assign(new Error(), { code: "EACCES" });
      if (offloaded.has(basename(String(path)))) throw new Error(`Reading ${path} would hold up every call.`);
      return real.readFileSync(path, options);
    },
  });
  return () => changeFs(real);
});

const fail = () => Promise.reject(Object.assign(new Error(), { code: "Unknown system error -11" }));

test.each([false, true])("pages that cannot be read are named, and tried again (poll: %s)", async (poll) => {
  const { text, refusal, paths } = open(
    { "a.md": "fruit", "b.md": "fruit [[a]]", "hr/c.md": "fruit" },
    { poll, caller: { kind: "user", name: "bo", groups: [] }, policy: () => ({ access: [{ path: "hr/" }] }) },
  );
  offloaded.set("b.md", fail).set("c.md", fail);
  const note = "1 page could not be read, so this may be incomplete: `b.md`.";
  expect(await text("search_pages", { query: "fruit" })).toContain(note);
  expect(await text("find_inbound_links", { path: "a" })).toContain(note);
  expect(await refusal("read_page", { path: "b" })).toContain("cannot be read (Unknown system error -11)");
  offloaded.clear();
  await expect.poll(() => paths("find_inbound_links", { path: "a" })).toEqual(["b.md"]);
  expect(await text("search_pages", { query: "fruit" })).not.toContain("could not be read");
});

test.each([false, true])(
  "folders that cannot be read are named, and tried again (poll: %s)",
  async (poll) => {
    forbidden.add("closed").add("pay").add(".gitignore");
    const pages = ["a/a.md", "closed/b.md", "hr/pay/c.md", "ruled/d.md", "ruled/secret.md"];
    const { text, paths, report } = open(
      { ...Object.fromEntries(pages.map((path) => [path, "fruit"])), "ruled/.gitignore": "secret.md" },
      {
        poll,
        caller: { kind: "user", name: "bo", groups: [] },
        policy: () => ({ access: [{ path: "hr/" }] }),
      },
    );
    const note = "2 folders could not be read, so this may be incomplete: `closed/`, `ruled/`.";
    expect(await text("search_pages", { query: "fruit" })).toContain(note);
    expect(await text("find_inbound_links", { path: "a" })).toContain(note);
    expect(await text("query_pages", { view: "as: count" })).toContain(note);
    expect(await text("query_pages", { view: "under: a\nas: count" })).not.toContain("could not be read");
    expect(await text("query_pages", { view: "under: closed/deep" })).toContain("1 folder could not be read");
    expect(await paths("list_pages")).toEqual(["a/a.md"]);
    expect((await report()).diagnostics).toMatchObject([
      { code: "unreadable-page", path: "closed" },
      { code: "unreadable-page", path: "ruled" },
    ]);
    forbidden.clear();
    expect(await paths("list_pages")).toEqual(["a/a.md", "closed/b.md", "ruled/d.md"]);
    expect(await text("list_pages")).not.toContain("could not be read");
  },
);

test("a page that is slow to fail is not tried at every call", async () => {
  const { text } = open({ "a.md": "", "b.md": "" });
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  offloaded.set("b.md", () => {
    vi.advanceTimersByTime(1_000);
    return fail();
  });
  const backlinks = () => text("find_inbound_links", { path: "a" });
  await backlinks();
  offloaded.clear();
  expect(await backlinks()).toContain("could not be read");
  vi.advanceTimersByTime(10_000);
  expect(await backlinks()).not.toContain("could not be read");
});

test("slow pages hold neither the tool list nor a read of another page", async () => {
  const files = {
    "a.md": "Here.",
    "b.md": "",
    "tools/quick.md": toolPage(""),
    "tools/slow.md": toolPage(""),
  };
  const { brain, catalogue, text } = open(files);
  let arrive = () => undefined;
  const arrived = new Promise((resolve) => {
    arrive = resolve;
  });
  offloaded.set("b.md", () => arrived).set("slow.md", () => arrived);
  const tools = async () =>
    (await catalogue.listTools({ caller: { kind: "owner" } })).flatMap(
      ({ name }) => name.match(/^tool_.*/) ?? [],
    );
  const listed = text("list_pages");
  const announced = new Promise((resolve) => brain.onChange(resolve));

  expect(await tools()).toEqual(["tool_quick"]);
  expect(await text("read_page", { path: "a" })).toContain("Here.");
  arrive();
  await announced;
  expect(await tools()).toEqual(["tool_quick", "tool_slow"]);
  expect(await listed).toContain("b.md");
});

test("the tool list waits for pages that keep arriving, as on a busy machine", async () => {
  const names = Array.from({ length: 25 }, (_, n) => `t${n}.md`);
  const { catalogue } = open(Object.fromEntries(names.map((name) => [`tools/${name}`, toolPage("")])));
  let queue = Promise.resolve();
  for (const name of names)
    offloaded.set(name, () => {
      queue = queue.then(() => sleep(25));
      return queue;
    });
  const tools = await catalogue.listTools({ caller: { kind: "owner" } });
  expect(tools.filter(({ name }) => name.startsWith("tool_"))).toHaveLength(25);
});

test("a warm start reads only the files that changed, even if their size and date did not", async () => {
  // Files count as settled only once they are some seconds old.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const { brain, folder, paths } = open({ "a.md": "apple", "b.md": "pears" }, { savesCaches: true });
  utimesSync(join(folder, "b.md"), 1_000, 1_000);
  await paths("search_pages", { query: "apple" });
  await brain.close();

  writeFileSync(join(folder, "b.md"), "apple");
  utimesSync(join(folder, "b.md"), 1_000, 1_000);
  offloaded.set("a.md", () => Promise.reject(new Error("An unchanged file is read.")));
  expect(await open(folder).paths("search_pages", { query: "apple" })).toEqual(["a.md", "b.md"]);
});

test("a large page is parsed on another thread", async () => {
  const { text } = open({ "large.md": `${"Some words.\n\n".repeat(30_000)}## End\n\nHere.`, "small.md": "" });
  const onThread = vi.spyOn(Thread.prototype, "call");
  expect(await text("read_page", { path: "large.md", section: "End" })).toContain("Here.");
  await text("read_page", { path: "small.md" });
  expect(onThread.mock.calls.map(([, path]) => path)).toEqual(["large.md"]);
  expect(onThread).toHaveResolvedTimes(1);
});
