import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bindInputs, bindLookup } from "../../src/tools/bind.js";
import { findTool } from "../../src/tools/toolbox.js";
import { lowerView } from "../../src/views/view/lower-view.js";
import { daysAgo, toolPage } from "../support/folders.js";
import { open, pathsIn } from "../support/in-process.js";

const pages = {
  "wiki/projects/acme/plan.md": "---\nowner: Ada\nstatus: open\n---\n# The Plan\nrenewal",
  "wiki/projects/zenith/notes.md": "---\nowner: Bo\nstatus: done\n---\nrenewal",
  "wiki/hr/pay.md": "# Salaries",
};
const withTool = (block, options) => open({ ...pages, "wiki/tools/t.md": toolPage(block, options) });

describe("arguments", () => {
  const inputs =
    'input: n (number, default=7, max=9)\ninput: on (boolean, default=true)\ninput: size (enum: s\\|m, optional)\ninput: day (date, default=today-1d)\ninput: list (default="a, b")\ninput: constructor (integer, optional)';
  const brain = () =>
    withTool(inputs, { prose: "{{n}}/{{on}}/{{size}}/{{day}}/{{list}}/{{constructor}}/{{today}}" });

  test("take defaults, and text for numbers and booleans", async () => {
    expect(await brain().text("tool_t", { n: null })).toBe(`7/true//${daysAgo(1)}/a, b//${daysAgo(0)}`);
    expect(
      await brain().text("tool_t", {
        n: "0",
        on: "false",
        size: "m",
        day: "2026-03-01",
        list: "",
        constructor: 3,
      }),
    ).toBe(`0/false/m/2026-03-01//3/${daysAgo(0)}`);
  });

  test.each([
    [{ n: "" }, '`n` takes a number up to 9, not "".'],
    [{ n: 10 }, "`n` takes a number up to 9, not 10."],
    [{ on: "maybe" }, "`on` takes true or false"],
    [{ size: "xl" }, "`size` takes one of `s`, `m`"],
    [{ day: "2026-02-30" }, "`day`: give a date"],
    [{ constructor: 1.5 }, "`constructor` takes a whole number"],
    [{ list: {} }, "`list` takes text"],
    [{ sise: "s" }, "`sise` is not an argument (did you mean `size`?). Accepted: n?: number = 7,"],
  ])("%j is refused", async (args, message) => {
    expect(await brain().refusal("tool_t", args)).toContain(message);
  });

  test("a required one is named when it is missing", async () => {
    expect(await withTool("input: who").refusal("tool_t")).toBe("`who` is required. Accepted: who: string.");
  });
});

test("a result is the instructions, unused inputs, the date, a rule, and the built-in tool's own text", async () => {
  const brain = withTool("input: days (number, default=7)\nop: search_pages\narg: query = renewal");
  const hits = await brain.text("search_pages", { query: "renewal" });
  expect(await brain.text("tool_t")).toBe(`Do it.\n\ndays = 7\nToday is ${daysAgo(0)}.\n\n---\n\n${hits}`);
});

test("a lookup's search gives up to 50 hits, and says how to get more", async () => {
  const notes = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`${n}.md`, "note"]));
  const brain = open({
    ...notes,
    "tools/t.md": toolPage("op: search_pages\narg: query = note\narg: where = owner missing"),
  });
  expect(await brain.paths("tool_t")).toHaveLength(50);
  const [, args, cursor] = /call search_pages with (.*) and cursor: (\d+)$/.exec(await brain.text("tool_t"));
  expect(await brain.paths("search_pages", { ...JSON.parse(args), cursor })).toHaveLength(10);
});

test("each step's result stands where its block stood", async () => {
  const page =
    "---\nsteps: true\n---\nFirst:\n```tool\ninput: p\nview:\nunder: {{p}}\nas: count\n```\nSecond:\n```tool\nop: list_pages\narg: prefix = {{p}}/x\n```\nDone.";
  expect(await open({ ...pages, "wiki/tools/t.md": page }).text("tool_t", { p: "projects" })).toBe(
    `First:\n\n**2** pages\n\nSecond:\n\nNo pages match. No page is under \`projects/x\`.\n\nDone.\n\nToday is ${daysAgo(0)}.`,
  );
});

test.each([
  "op: list_pages\narg: prefix = projects/{{x}}/",
  "op: list_pages\narg: prefix = projects/\narg: where = owner = {{x}}\narg: since = {{x}}d",
  "view:\nunder: projects/{{x}}/deep",
  "view:\nunder: projects\nfilter: { owner: {{x}} }\nwhere: due < today+{{x}}d\nsort: {{x}}\nlimit: {{x}}",
])("leaving out an optional input widens %j", async (block) => {
  expect(await withTool(`input: x (string, optional)\n${block}`).paths("tool_t")).toHaveLength(2);
});

describe("a value is data", () => {
  test.each([
    "op: read_page\narg: path = projects/{{x}}.md",
    "op: list_pages\narg: prefix = projects/{{x}}/",
    "view:\nunder: projects/{{x}}",
    "view:\nof: ../projects/{{x}}",
  ])("it cannot leave the folder of %j", async (block) => {
    const brain = withTool(`input: x\n${block}`);
    for (const x of ["../hr/pay", "..\\hr\\pay", "acme/../../hr/pay", "/hr/pay", "acme//plan"]) {
      expect(await brain.refusal("tool_t", { x })).toContain("has an empty or `..` segment");
    }
    for (const x of ["", "pay", "Salaries", "%2e%2e/hr/pay", "[[pay]]"])
      expect((await brain.call("tool_t", { x })).text).not.toContain("wiki/hr");
  });

  test("inside the folder it may be a path, a name or a title", async () => {
    const brain = withTool("input: x\nop: read_page\narg: path = projects/{{x}}.md");
    for (const x of ["acme/plan", "plan", "The Plan"])
      expect(await brain.text("tool_t", { x })).toContain("wiki/projects/acme/plan.md");
  });

  test.each(["Ada, status: done", "Ada }", "Ada\nkind: tasks", "{{y}}", "[Ada, Bo]", '"Ada"', "today"])(
    "%j matches only itself",
    async (x) => {
      const tool = toolPage("input: x\ninput: y (default=Ada)\nview:\nfilter: { owner: {{x}} }", {
        prose: "<{{x}}> {{y}}",
      });
      const own = `---\nowner: ${JSON.stringify(x)}\n---\n`;
      const brain = open({ ...pages, "wiki/own.md": own, "wiki/tools/t.md": tool });
      const result = await brain.text("tool_t", { x });
      expect(result).toContain(`<${x}> Ada`);
      expect(pathsIn(result)).toEqual(["wiki/own.md"]);
    },
  );

  test("it opens no phrase in a query", async () => {
    expect(
      await withTool("input: x\nop: search_pages\narg: query = {{x}}").paths("tool_t", {
        x: '"no such renewal"',
      }),
    ).toHaveLength(2);
  });

  test("it stays one value in the call that gets the rest of a list", async () => {
    const x = 'Ada" or owner = "Bo';
    const own = `---\nowner: '${x}'\n---\n`;
    const block = "input: x\nop: list_pages\narg: where = [owner = {{x}}]\narg: limit = 1";
    const brain = open({ ...pages, "wiki/a.md": own, "wiki/b.md": own, "wiki/tools/t.md": toolPage(block) });
    const [, args] = /call list_pages with (\{.*\}) and/.exec(await brain.text("tool_t", { x }));
    const all = await brain.paths("list_pages", { ...JSON.parse(args), limit: 9 });
    expect(all.sort()).toEqual(["wiki/a.md", "wiki/b.md"]);
  });

  test("binding never changes a plan's shape", async () => {
    const blocks = [
      "input: x\nview:\nfilter: { a: {{x}}, b: [1, {{x}}] }\nwhere: c contains {{x}}\nas: table\ncolumns: title, {{x}}",
      "op: list_pages\narg: author = {{x}}\narg: where = [d != {{x}}, e exists]",
    ];
    const page = `---\nsteps: true\n---\n${blocks.map((block) => `{{x}}\n\`\`\`tool\n${block}\n\`\`\`\n`).join("")}`;
    const tool = findTool(await open({ "tools/t.md": page }).brain.snapshot(), "t");
    const [, { view }, , lookup] = tool.plan;
    const planWith = (x) => {
      const given = bindInputs(tool, { x }, "2026-03-01");
      return JSON.stringify([lowerView(view, given, tool.path), bindLookup(lookup, given, tool.path).args]);
    };
    const syntax = fc.array(
      fc.oneof(
        fc.constantFrom(
          "{{x}}",
          "{{today}}",
          "\n",
          ", ",
          ": ",
          '"',
          "]",
          "}",
          " and z = 1",
          "today+1d",
          "\nop: read_page",
          "```",
          "$&",
        ),
        fc.string({ minLength: 1 }),
      ),
      { minLength: 1 },
    );
    const keepsShape = (parts) => {
      const x = parts.join("");
      expect(planWith(x)).toBe(planWith("VALUE").replaceAll('"VALUE"', () => JSON.stringify(x)));
    };
    fc.assert(fc.property(syntax, keepsShape), { seed: 5, numRuns: 300 });
  });
});
