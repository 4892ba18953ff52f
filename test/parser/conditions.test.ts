import fc from "fast-check";
import { expect, test } from "vitest";
import { PAGE_START } from "../../src/parser/diagnostic.js";
import { spanAt } from "../../src/parser/span.js";
import { fixedStart } from "../../src/parser/template.js";
import { parseCondition } from "../../src/parser/view/condition.js";
import { writeCondition } from "../../src/views/view/bind-condition.js";

function parse(text) {
  const reports = [];
  const condition = parseCondition(spanAt(text, PAGE_START), (at, message) =>
    reports.push({ ...at, message }),
  );
  return { condition, reports };
}

const shapeOf = ({ kind, parts, field, operator, operands }) =>
  kind === "test"
    ? [field.text, operator, ...operands.map(({ value }) => fixedStart(value))]
    : [kind, ...parts.map(shapeOf)];

test.each([
  ["team = Research and Development", ["team", "=", "Research and Development"]],
  [
    "status != done and due date < 2026-03-01",
    ["and", ["status", "!=", "done"], ["due date", "<", "2026-03-01"]],
  ],
  ["name = Acme (UK) and a exists", ["and", ["name", "=", "Acme (UK)"], ["a", "exists"]]],
  ['a = "b and c = d"', ["a", "=", "b and c = d"]],
  ["status = not started", ["status", "=", "not started"]],
  ['not a in [b, "c, d"]', ["not", ["a", "in", "b", "c, d"]]],
])("%s", (text, shape) => {
  expect(shapeOf(parse(text).condition)).toEqual(shape);
});

const pieces =
  "a|b c|=|!=|<|contains|in|exists|missing|and|or|not|(|)|[|]|,|\"|'|“|\\|{{x}}|[[|]]|today|-7d|😀".split(
    "|",
  );
const texts = fc
  .array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom(" ", " ", "")), { maxLength: 14 })
  .map((parts) => parts.flat().join("").trim());

test("any text is a condition, or is reported within its own range", () => {
  const property = fc.property(texts, (text) => {
    const { condition, reports } = parse(text);
    expect(reports.length > 0).toBe(condition === undefined);
    for (const { column, endColumn } of reports)
      expect(1 <= column && column <= endColumn && endColumn <= text.length + 1).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 3_000 });
});

const words = fc.constantFrom("a", "due date", "x and y", 'say "hi"', "(1)", "b, c", "not", "a = b", "\\");
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3 },
    fc.tuple(words, fc.constantFrom("=", "contains", "in"), words),
    fc.tuple(fc.constant("not"), tie("tree")),
    fc.tuple(fc.constantFrom("and", "or"), tie("tree"), tie("tree")),
  ),
}));

function conditionOf([first, ...rest]) {
  if (Array.isArray(rest[0])) return { kind: first, parts: rest.map(conditionOf) };
  return {
    kind: "test",
    field: { text: first },
    operator: rest[0],
    operands: [{ kind: "text", value: { parts: [rest[1]] } }],
  };
}

test("a condition that is written for a further call reads back the same", () => {
  const property = fc.property(tree, (shape) => {
    expect(
      shapeOf(parse(writeCondition(conditionOf(shape), { values: new Map(), inputs: new Map() })).condition),
    ).toEqual(shape);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
