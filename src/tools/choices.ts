import { errorIn } from "../ops/arguments.js";
import { type Diagnostic, diagnose, type Reporter } from "../parser/diagnostic.js";
import type { Span } from "../parser/span.js";
import {
  fill,
  fixedStart,
  fixedText,
  placeholdersOf,
  plainTemplate,
  type Template,
} from "../parser/template.js";
import type { InputSyntax } from "../parser/tool/input.js";
import { testsOf } from "../parser/view/condition.js";
import { checkSetting, SETTINGS } from "../parser/view/settings.js";
import { quote } from "../platform/text.js";
import { kindOf, misfitOfDone } from "../views/view/check-view.js";
import type { Step } from "./tool.js";

const MAX_FILLINGS = 200;

/** Every text that a slot can become, if all of its inputs are enums. A slot with no input gives its own text. */
export function fillingsOf(template: Template, inputs: readonly InputSyntax[]): Template[] {
  const names = new Set(placeholdersOf(template).map(({ name }) => name));
  let fillings = [new Map<string, string>()];
  for (const name of names) {
    const choices = inputs.find((input) => input.name === name)?.choices ?? [];
    fillings = fillings
      .flatMap((values) => choices.map((choice) => new Map(values).set(name, choice)))
      .slice(0, MAX_FILLINGS);
  }
  return fillings.map((values) => plainTemplate(fill(template, values), template));
}

/** A choice that does not fit its slot fails only the calls that make it, so it is a warning. */
export function checkChoices(step: Step, inputs: readonly InputSyntax[]): Diagnostic[] {
  if (step.kind === "prose" || step.kind === "use") return [];
  const code = step.kind === "view" ? "bad-view" : "bad-arg";
  const found: Diagnostic[] = [];
  const warn: Reporter = (at, misfit) =>
    found.push({ ...diagnose(code, at, `A choice does not fit: ${misfit}`), severity: "warning" });
  const choicesIn = (template: Template | undefined): Span[] =>
    template && fixedText(template) === undefined
      ? fillingsOf(template, inputs).map((filling) => ({ ...filling, text: fixedStart(filling) }))
      : [];
  const check = (template: Template, misfitOf: (text: string) => string | undefined): void => {
    for (const choice of choicesIn(template)) {
      const misfit = misfitOf(choice.text);
      if (misfit) warn(choice, misfit);
    }
  };

  if (step.kind === "lookup") {
    for (const [key, template] of step.args) check(template, (text) => errorIn(step.op.args, key, text));
  } else {
    const { settings, sort } = step.view;
    for (const key of SETTINGS)
      for (const choice of choicesIn(settings[key])) checkSetting(key, choice, warn);
    for (const choice of sort.flatMap(({ field }) => choicesIn(field))) checkSetting("sort", choice, warn);
  }
  const isTasks = step.kind === "view" && kindOf(step.view) === "tasks";
  for (const { field, operands } of (step.kind === "view" ? step.view.where : step.where).flatMap(testsOf)) {
    for (const { kind, value } of operands) {
      if (kind === "today") check(value, misfitOfDays);
      else if (isTasks && field.text.toLowerCase() === "done") check(value, misfitOfDone);
    }
  }
  return found;
}

function misfitOfDays(text: string): string | undefined {
  return /^-?\d+$/.test(text) ? undefined : `${quote(text)} is not a whole number of days.`;
}
