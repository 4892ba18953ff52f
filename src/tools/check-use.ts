import { errorIn } from "../ops/arguments.js";
import { type Diagnostic, diagnose } from "../parser/diagnostic.js";
import { fixedStart, fixedText, soleName, type Template } from "../parser/template.js";
import type { InputSyntax, InputType } from "../parser/tool/input.js";
import { chooseFrom, didYouMean } from "../platform/suggest.js";
import { quote } from "../platform/text.js";
import { fillingsOf } from "./choices.js";
import { mayVanish } from "./placeholders.js";
import type { Tool, Use } from "./tool.js";

/** Checks the arguments of a `use` against the used tool's inputs. `own` are those of the page that uses it. */
export function checkUse({ target, args }: Use, used: Tool, own: readonly InputSyntax[]): Diagnostic[] {
  const names = used.inputs.map(({ name }) => name);
  const wrong = args.flatMap(({ key, value }, index) => {
    const input = used.inputs.find(({ name }) => name === key.text);
    if (!input) {
      const hint = names.length > 0 ? chooseFrom(key.text, names) : "it takes none";
      return diagnose("unknown-arg", key, `\`${used.name}\` has no input ${quote(key.text)}.`, hint);
    }
    if (args.findIndex((other) => other.key.text === key.text) < index)
      return diagnose("bad-arg", key, `${quote(key.text)} is given twice.`);
    return checkValue(value, input, used, own);
  });
  const isMeant = (name: string): boolean =>
    args.some(({ key }) => key.text === name || (!names.includes(key.text) && didYouMean(key.text, [name])));
  const missing = used.inputs
    .filter((input) => isRequired(input) && !isMeant(input.name))
    .map(({ name }) =>
      diagnose(
        "missing-arg",
        target,
        `\`${used.name}\` needs \`${name}\`.`,
        `add a line \`arg: ${name} = …\``,
      ),
    );
  return [...wrong, ...missing];
}

function isRequired(input: InputSyntax): boolean {
  return !input.optional && !input.default;
}

function checkValue(
  value: Template,
  input: InputSyntax,
  used: Tool,
  own: readonly InputSyntax[],
): Diagnostic[] {
  if (isRequired(input) && mayVanish(value, own)) {
    const message = `\`${input.name}\` would have no value when its optional input is left out.`;
    return [diagnose("bad-arg", value, message, "make the input required, or give it a default")];
  }
  const name = soleName(value);
  const type = own.find((one) => one.name === name)?.type ?? (name === "today" ? "date" : "string");
  if (!mayFit(type, input.type))
    return [
      diagnose(
        "bad-arg",
        value,
        `\`${input.name}\` is of type ${input.type}, and \`${name}\` of type ${type}.`,
      ),
    ];
  return fillingsOf(value, own).flatMap((filling) => {
    const misfit = errorIn(used.args, input.name, fixedStart(filling));
    if (!misfit) return [];
    if (fixedText(value) !== undefined) return diagnose("bad-arg", value, misfit);
    return {
      ...diagnose("bad-arg", value, `A choice does not fit: ${misfit}`),
      severity: "warning" as const,
    };
  });
}

/** Text may spell a value of any type, so only a call can tell. */
function mayFit(given: InputType, wanted: InputType): boolean {
  const types = [given, wanted];
  return (
    given === wanted ||
    types.some((type) => type === "string" || type === "enum") ||
    types.every((type) => type === "number" || type === "integer")
  );
}
