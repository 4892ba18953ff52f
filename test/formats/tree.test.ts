import { expect, test } from "vitest";
import { readData } from "../../src/formats/data.js";
import { itemsAt, type Tree } from "../../src/formats/tree.js";

const items = async (format, source: string, path = "") =>
  itemsAt((await readData(format, Buffer.from(source))) as Tree, path).items.map(({ line, fields }) => [
    line,
    fields,
  ]);

const TEAMS =
  "teams:\n  - name: Roof\n    leads:\n      - { name: Ada }\n  - name: Yard\n    leads: [Bruno]\n";

test("a path goes down through maps and lists", async () => {
  expect(await items("yaml", TEAMS, "Teams.leads")).toEqual([
    [4, { name: "Ada" }],
    [6, { value: "Bruno" }],
  ]);
  expect(await items("yaml", "a.b:\n  x: { n: 1 }\n  y: 2\n", "a.b.*")).toEqual([
    [2, { key: "x", n: "1" }],
    [2, { key: "y", value: "2" }],
  ]);
  await expect(items("yaml", TEAMS, "teams.laeds")).rejects.toThrow(
    "nothing at `teams.laeds`. The keys there are `leads`, `name`",
  );
});

test("each YAML document is a record, with its merges and its values as typed", async () => {
  expect(await items("yaml", "v: 1.10\n---\nb: &b { x: 1 }\n<<: *b\n---\n")).toEqual([
    [1, { v: "1.10" }],
    [3, { b: { x: "1" }, x: "1" }],
  ]);
});

test("JSON may have comments and a trailing comma, and keeps a long number's digits", async () => {
  expect(await items("json", '// Ids\n[\n{"id": 12345678901234567890, "__proto__": null},\n]')).toEqual([
    [3, { id: "12345678901234567890", ["__proto__"]: "" }],
  ]);
});

const ALIASES = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");

test.each([
  ["yaml", "a: 1\nb: [\n", "is no valid YAML"],
  ["yaml", `a0: &a0 x\n${ALIASES}`, "its aliases stand for too much"],
  ["json", '{\n"a" 1}', "line 2 is no valid JSON (colon expected)"],
  ["json", "[".repeat(100_000), "nests over 64 deep"],
])("bad %s is refused with the cause (%#)", async (format, source, cause) => {
  await expect(items(format, source)).rejects.toThrow(cause);
});
