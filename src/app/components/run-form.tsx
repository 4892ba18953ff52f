import { Play } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Arguments, FormInput } from "../../mcp/widget/shapes.js";
import { Field } from "./field.js";
import { labelOf } from "./wording.js";

interface RunFormProps {
  inputs: readonly FormInput[];
  /** The arguments of the run that is shown. */
  given: Arguments;
  onRun(given: Arguments): void;
}

function choicesOf({ type, choices, preset }: FormInput): readonly string[] {
  const all = type === "boolean" ? ["true", "false"] : choices;
  return all.length > 0 && preset === undefined ? ["", ...all] : all;
}

/** Not a `<form>`, which a host's sandbox may forbid to submit. The server checks the values. */
export function RunForm({ inputs, given, onRun }: RunFormProps): VNode {
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const textOf = (input: FormInput): string => {
    const text = String(new Map([...Object.entries(given), ...typed]).get(input.name) ?? input.preset ?? "");
    // The server takes a choice in any letter case.
    const matches = choicesOf(input).filter((choice) => choice.toLowerCase() === text.toLowerCase());
    return matches.includes(text) ? text : (matches[0] ?? text);
  };
  const run = (): void =>
    onRun(
      Object.fromEntries(
        inputs.map((input) => [input.name, textOf(input)]).filter(([, text]) => text !== ""),
      ),
    );
  return (
    <fieldset class="form" aria-label="Inputs">
      {inputs.map((input) => (
        <Field
          key={input.name}
          label={labelOf(input.name)}
          help={input.description}
          type={input.type === "number" || input.type === "integer" ? "number" : "text"}
          choices={choicesOf(input)}
          placeholder={
            input.preset ??
            (input.type === "date" ? "YYYY-MM-DD or today" : input.isRequired ? "Required" : "Optional")
          }
          isRequired={input.isRequired}
          value={textOf(input)}
          onValue={(value) => setTyped((before) => new Map(before).set(input.name, value))}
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
