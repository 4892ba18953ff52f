import { Play } from "lucide-preact";
import type { VNode } from "preact";
import type { Arguments, FormInput } from "../../screens/shapes.js";
import { Field } from "./field.js";
import { useRemembered } from "./memory.js";

interface RunFormProps {
  inputs: readonly FormInput[];
  /** The arguments of the run that is shown, and the names of those that it refused. */
  given: Arguments;
  refused: readonly string[];
  onRun(given: Arguments): void;
}

function choicesOf({ type, choices, preset }: FormInput): readonly string[] {
  const all = type === "boolean" ? ["true", "false"] : choices;
  return all.length > 0 && preset === undefined ? ["", ...all] : all;
}

/** The values that the inputs still take. A save can remove an input, or one of its choices. */
export function stillValid(values: Arguments, inputs: readonly FormInput[]): Record<string, string> {
  const entries = inputs.flatMap((input) => {
    if (!Object.hasOwn(values, input.name)) return [];
    const text = String(values[input.name] ?? "");
    const choices = choicesOf(input);
    if (choices.length === 0 || choices.includes(text)) return [[input.name, text]];
    // The server takes a choice in any letter case.
    const choice = choices.find((candidate) => candidate.toLowerCase() === text.toLowerCase());
    return choice === undefined ? [] : [[input.name, choice]];
  });
  return Object.fromEntries(entries);
}

/**
 * Not a `<form>`, which a host's sandbox may forbid to submit. The server checks the values.
 * A default that nobody touched is not sent, so it follows the page.
 */
export function RunForm({ inputs, given, refused, onRun }: RunFormProps): VNode {
  const [typed, setTyped] = useRemembered<Arguments>("typed", {});
  const values = new Map(Object.entries(stillValid({ ...given, ...typed }, inputs)));
  const run = (): void => onRun(Object.fromEntries([...values].filter(([, text]) => text !== "")));
  return (
    <fieldset class="form" aria-label="Inputs">
      {inputs.map((input) => (
        <Field
          key={input.name}
          label={input.label}
          help={input.description}
          type={input.type === "number" || input.type === "integer" ? "number" : "text"}
          choices={choicesOf(input).map((value) => ({
            value,
            label: value || (input.isRequired ? "Choose…" : "(not set)"),
          }))}
          placeholder={
            input.preset ??
            (input.type === "date" ? "YYYY-MM-DD or today" : input.isRequired ? "Required" : "Optional")
          }
          isRequired={input.isRequired}
          isInvalid={refused.includes(input.name)}
          value={values.get(input.name) ?? input.preset ?? ""}
          onValue={(value) => setTyped({ ...typed, [input.name]: value })}
          onEnter={run}
        />
      ))}
      <button type="button" class="primary" onClick={run}>
        <Play />
        Run
      </button>
    </fieldset>
  );
}
