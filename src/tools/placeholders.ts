import { type Diagnostic, diagnose, type Range } from "../parser/diagnostic.js";
import { nodesOf } from "../parser/expression.js";
import { type Placeholder, placeholdersOf, soleName, type Template, vanishes } from "../parser/template.js";
import type { InputSyntax } from "../parser/tool/input.js";
import { templatesOfCondition, testsOf } from "../parser/view/condition.js";
import { templatesOfView } from "../parser/view/view.js";
import { didYouMean, type Hint } from "../platform/suggest.js";
import { quote } from "../platform/text.js";
import { type Names, splitName } from "./step-names.js";
import type { Lookup, Read, Step } from "./tool.js";

export function templatesOf(step: Step): Template[] {
  switch (step.kind) {
    case "prose":
      return [step.template];
    case "lookup":
      return [
        ...step.args.values(),
        ...(step.paths ?? []),
        ...step.also,
        ...step.where.flatMap(templatesOfCondition),
      ];
    case "use":
      return step.args.map(({ value }) => value);
    case "view":
      return templatesOfView(step.view);
  }
}

/** Checks a step's placeholders against the inputs and the earlier steps. In prose, an unknown one becomes text. */
export function resolvePlaceholders(step: Step, names: Names, diagnostics: Diagnostic[]): Step {
  const known = [...names.inputs.map(({ name }) => name), "today"];
  const takesList = step.kind === "prose" ? () => true : listSlotTest(step);
  const unknown = new Set<string | Placeholder>();
  for (const placeholder of templatesOf(step).flatMap(placeholdersOf)) {
    const { name, source } = placeholder;
    const [stepName] = splitName(name);
    if (known.includes(name)) continue;
    if (names.earlier.includes(stepName)) {
      const message = `${quote(source)} is a list, and this place takes one value.`;
      if (!takesList(placeholder)) diagnostics.push(diagnose("bad-step", placeholder, message, LIST_SLOTS));
    } else if (names.later.includes(stepName)) {
      const message = `The step ${quote(stepName)} has not run yet.`;
      diagnostics.push(diagnose("bad-step", placeholder, message, "use its values only below its block"));
    } else {
      const message = `${quote(source)} is not an input${names.earlier.length > 0 ? " or a step" : ""}.`;
      const found = diagnose("unknown-placeholder", placeholder, message, unknownHint(name, known, names));
      diagnostics.push(step.kind === "prose" ? { ...found, severity: "warning" } : found);
      unknown.add(placeholder);
    }
  }
  if (step.kind !== "prose") {
    diagnostics.push(...templatesOf(step).flatMap(checkBraces), ...checkNeededSlots(step, names.inputs));
    return step;
  }
  const parts = step.template.parts.map((part) =>
    typeof part !== "string" && unknown.has(part) ? part.source : part,
  );
  return { kind: "prose", template: { ...step.template, parts } };
}

function unknownHint(name: string, known: readonly string[], { earlier }: Names): Hint {
  const [stepName] = splitName(name);
  const steps = earlier.map((step) => step + name.slice(stepName.length));
  const remedy =
    stepName === name
      ? `declare it with ${quote(`input: ${name}`)}`
      : `give an earlier block ${quote(`name: ${stepName}`)}`;
  return didYouMean(name, [...known, ...steps]) ?? `${remedy}, or write \`\\{{\` for plain braces`;
}

const LIST_SLOTS =
  "a step's values must be all of a `path`, an `of` or what follows `in`, or stand in a formula or the prose; for a section of each page, add `arg: section = HEADING`";

/** Tells whether the placeholder at a position may be a list. */
function listSlotTest(read: Read): (at: Range) => boolean {
  if (read.kind === "use") return () => false;
  const members = (read.kind === "view" ? [...read.view.where, ...read.view.having] : read.where)
    .flatMap(testsOf)
    .flatMap(({ operator, operands }) => (operator === "in" ? operands : []))
    .flatMap(({ kind, value }) => (kind === "text" ? value : []));
  const pages = read.kind === "view" ? [read.view.settings.of] : (read.paths ?? [read.args.get("path")]);
  const formulas = read.kind === "view" ? read.view.formulas : [];
  const slots = [
    ...[...members, ...pages].flatMap((slot) => (slot && soleName(slot) ? placeholdersOf(slot) : [])),
    ...formulas.flatMap(({ expression }) => (expression ? nodesOf(expression) : [])),
  ];
  const starts = new Set(slots.map(({ line, column }) => `${line}:${column}`));
  return ({ line, column }) => starts.has(`${line}:${column}`);
}

/** Reports braces such as `{{name | lower}}`, which a read would otherwise take as plain text and never match. */
function checkBraces(template: Template): Diagnostic[] {
  return template.parts.flatMap((part) => {
    const braces = typeof part === "string" && /\{\{[^{}]*\}\}/.exec(part)?.[0];
    if (!braces) return [];
    const hint = "put only an input's name in the braces, or write `\\{{` for plain ones";
    return diagnose("unknown-placeholder", template, `${quote(braces)} is not a placeholder.`, hint);
  });
}

/** Whether a call can leave out every input of a slot. */
export function mayVanish(template: Template, inputs: readonly InputSyntax[]): boolean {
  const omissible = inputs.filter((input) => input.optional && !input.default).map(({ name }) => name);
  return vanishes(template, { has: (name) => !omissible.includes(name) });
}

/** Of the arguments of which an op needs one: one that every call gives, or else the first typed. */
function neededKeyOf({ op, args }: Lookup, inputs: readonly InputSyntax[]): string | undefined {
  const given = [...args].filter(([key]) => op.needsOneOf?.includes(key));
  return (given.find(([, template]) => !mayVanish(template, inputs)) ?? given[0])?.[0];
}

/** Reports a required slot, such as `path`, that only optional inputs fill. */
function checkNeededSlots(step: Read, inputs: readonly InputSyntax[]): Diagnostic[] {
  if (step.kind === "use") return [];
  const slots =
    step.kind === "view"
      ? { of: step.view.settings.of, follow: step.view.settings.follow, pattern: step.view.settings.pattern }
      : Object.fromEntries(
          [...step.args].filter(([key]) => key === "path" || key === neededKeyOf(step, inputs)),
        );
  return Object.entries(slots).flatMap(([key, template]) => {
    if (!template || !mayVanish(template, inputs)) return [];
    const message = `\`${key}\` would have no value when its optional input is left out.`;
    return diagnose(
      step.kind === "view" ? "bad-view" : "bad-arg",
      template,
      message,
      "make the input required, or give it a default",
    );
  });
}
