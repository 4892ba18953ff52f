import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CodeToolInfo } from "../../studio/shapes.js";
import { Field } from "../components/field.js";
import { Failure } from "../components/states.js";
import { messageOf } from "../components/use-answer.js";
import { labelOf } from "../components/wording.js";
import { ask } from "./server.js";

type Setting = CodeToolInfo["settings"][number];

const nameOf = ({ name, label }: Setting): string => label ?? labelOf(name);

function choicesOf({ type, options = [], secret }: Setting): string[] {
  if (secret) return [];
  if (type === "boolean") return ["", "true", "false"];
  return type === "select" ? ["", ...options.map(({ value }) => String(value))] : [];
}

function placeholderOf({ secret, source, required, default: preset }: Setting): string {
  if (source === "keyring") return "Set, in the keyring";
  if (source === "environment") return "Set, in the environment";
  if (secret) return source === "default" ? "Has a default" : "Not set";
  return preset === undefined || preset === null
    ? required
      ? "Required"
      : "Optional"
    : `Default: ${preset}`;
}

/** Sends only what was typed. The server never sends a secret, and a saved one leaves the form at once. */
export function SettingsForm({
  tool: { id, settings },
  onSaved,
}: {
  tool: CodeToolInfo;
  onSaved(): void;
}): VNode {
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const [result, setResult] = useState<{ fault?: string }>();
  const send = (changes: readonly (readonly [string, string])[]): void => {
    ask("codeSettings", { id, settings: Object.fromEntries(changes) }).then(
      () => {
        setTyped(
          (before) => new Map([...before].filter(([name]) => !changes.some(([sent]) => sent === name))),
        );
        setResult({});
        onSaved();
      },
      (error) => setResult({ fault: messageOf(error) }),
    );
  };
  // An emptied field clears a setting, but a secret's field is always empty.
  const isSecret = (name: string): boolean =>
    settings.some((setting) => setting.name === name && setting.secret);
  const save = (): void => send([...typed].filter(([name, text]) => text !== "" || !isSecret(name)));
  return (
    <section class="panel frame" aria-label="Settings">
      <h2>Settings</h2>
      <div class="stack">
        <div class="form">
          {settings.map((setting) => (
            <Field
              key={setting.name}
              label={nameOf(setting)}
              help={setting.description ?? (setting.secret ? "A secret: it is never shown again" : "")}
              type={setting.secret ? "password" : setting.type === "number" ? "number" : "text"}
              choices={choicesOf(setting)}
              placeholder={placeholderOf(setting)}
              isRequired={setting.required}
              value={typed.get(setting.name) ?? (setting.source === "saved" ? String(setting.value) : "")}
              onValue={(text) => {
                setResult(undefined);
                setTyped((before) => new Map(before).set(setting.name, text));
              }}
              onEnter={save}
            />
          ))}
        </div>
        {result?.fault && <Failure message={result.fault} />}
        <div class="controls">
          <button type="button" class="primary" onClick={save}>
            Save
          </button>
          {settings
            .filter(({ source }) => source === "keyring")
            .map((setting) => (
              <button type="button" onClick={() => send([[setting.name, ""]])}>
                Remove {nameOf(setting)}
              </button>
            ))}
          <span class="quiet" role="status">
            {result && !result.fault && "Saved"}
          </span>
        </div>
      </div>
    </section>
  );
}
