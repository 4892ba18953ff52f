import { errorIn } from "../ops/arguments.js";
import { type Diagnostic, diagnose } from "../parser/diagnostic.js";
import { fill, plainTemplate, type Template } from "../parser/template.js";
import type { InputSyntax } from "../parser/tool/input.js";
import { testsOf } from "../parser/view/condition.js";
import { checkSetting, SETTINGS } from "../parser/view/settings.js";
import type { ViewSyntax } from "../parser/view/view.js";
import { quote } from "../platform/text.js";
import { kindOf } from "../views/view/check-view.js";
import type { Step } from "./tool.js";

const MAX_FILLINGS = 200;

/** Every text that a slot can become, if all of its inputs are enums. A slot with no input gives its own text. */
export function fillingsOf(template: Template, inputs: readonly InputSyntax[]): Template[] {
  const names = new Set(template.parts.flatMap((part) => (typeof part === "string" ? [] : part.name)));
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
  const check = (template: Template | undefined, misfitOf: (text: string) => string | undefined): void => {
    if (!template || template.parts.every((part) => typeof part === "string")) return;
    for (const { parts } of fillingsOf(template, inputs)) {
      const misfit = misfitOf(parts.join(""));
      if (misfit)
        found.push({ ...diagnose(code, template, `A choice does not fit: ${misfit}`), severity: "warning" });
    }
  };
  if (step.kind === "lookup")
    for (const [key, template] of step.args) check(template, (text) => errorIn(step.op.args, key, text));
  else for (const [template, misfitOf] of settingChecks(step.view)) check(template, misfitOf);

  const isTasks = step.kind === "view" && kindOf(step.view) === "tasks";
  for (const { field, operands } of (step.kind === "view" ? step.view.where : step.where).flatMap(testsOf)) {
    for (const { kind, value } of operands) {
      if (kind === "today")
        check(value, (text) =>
          /^-?\d+$/.test(text) ? undefined : `${quote(text)} is not a whole number of days.`,
        );
      else if (isTasks && field.text.toLowerCase() === "done")
        check(value, (text) =>
          /^(true|false)$/i.test(text) ? undefined : `\`done\` is \`true\` or \`false\`, not ${quote(text)}.`,
        );
    }
  }
  return found;
}

function settingChecks({
  settings,
  sort,
}: ViewSyntax): [Template | undefined, (text: string) => string | undefined][] {
  const slots = [
    ...SETTINGS.map((key) => [key, settings[key]] as const),
    ...sort.map(({ field }) => ["sort", field] as const),
  ];
  return slots.map(([key, template]) => [
    template,
    (text) => {
      const messages: string[] = [];
      if (template) checkSetting(key, { ...template, text }, (_, message) => messages.push(message));
      return messages[0];
    },
  ]);
}
