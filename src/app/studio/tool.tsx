import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Arguments, ToolForm } from "../../mcp/widget/shapes.js";
import { OutcomeView } from "../components/outcome.js";
import { RunForm } from "../components/run-form.js";
import { Awaited, Empty } from "../components/states.js";
import { plural } from "../components/wording.js";
import { useLive } from "./server.js";
import { SourceView } from "./source.js";
import { ToolBadges } from "./tools.js";

function Result({ tool, given }: { tool: string; given: Arguments }): VNode {
  const trial = useLive("run", { tool, arguments: given });
  const [showsText, setShowsText] = useState(false);
  return (
    <div class="stack tight" aria-busy={trial.isLoading}>
      <div class="switcher">
        <button type="button" aria-pressed={!showsText} onClick={() => setShowsText(false)}>
          Result
        </button>
        <button type="button" aria-pressed={showsText} onClick={() => setShowsText(true)}>
          What the model gets
        </button>
        {trial.value && <small>{plural(new Blob([trial.value.text]).size, "byte")}</small>}
      </div>
      <Awaited answer={trial}>
        {({ outcome, text }) => (
          <div>
            <div hidden={showsText}>
              <OutcomeView outcome={outcome} />
            </div>
            {showsText && <pre class="as-typed">{text}</pre>}
          </div>
        )}
      </Awaited>
    </div>
  );
}

/** What was typed outlasts a save that breaks the tool for a while. */
function Trial({ form, sample }: { form: ToolForm | undefined; sample: Arguments }): VNode {
  const [sent, setSent] = useState<Arguments>();
  if (!form) return <Empty>This tool is not served. Mend the errors in its source and save.</Empty>;
  // A save may also take away an input that has a value.
  const isInput = ([key]: [string, unknown]): boolean => form.inputs.some(({ name }) => name === key);
  const given = Object.fromEntries(Object.entries(sent ?? sample).filter(isInput));
  const isReady =
    sent || form.inputs.every(({ name, isRequired }) => !isRequired || Object.hasOwn(given, name));
  return (
    <>
      {form.inputs.length > 0 && <RunForm inputs={form.inputs} given={given} onRun={setSent} />}
      {isReady ? (
        <Result tool={form.name} given={given} />
      ) : (
        <Empty>Fill in the inputs and run the tool.</Empty>
      )}
    </>
  );
}

export function ToolPage({ path, line }: { path: string; line: number }): VNode {
  return (
    <Awaited answer={useLive("tool", { path })}>
      {({ entry, form, sample }) => (
        <>
          <header class="top">
            <div>
              <h1>{entry.title}</h1>
              <p class="quiet">{entry.description}</p>
            </div>
            <ToolBadges tool={entry} />
          </header>
          <div class="workbench">
            <SourceView path={path} line={line} />
            <section class="stack" aria-label="Try it">
              <Trial form={form} sample={sample} />
            </section>
          </div>
        </>
      )}
    </Awaited>
  );
}
