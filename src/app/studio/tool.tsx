import type { VNode } from "preact";
import type { Arguments, ToolForm } from "../../screens/shapes.js";
import { RunContext, useRemembered } from "../components/memory.js";
import { refusedInputs } from "../components/outcome.js";
import { RunForm, stillValid } from "../components/run-form.js";
import { Awaited, Empty, Message } from "../components/states.js";
import { useLive } from "./server.js";
import { SourceView } from "./source.js";
import { ToolBadges } from "./tools.js";
import { TrialView } from "./trial.js";

function TryTool({ form: { name, inputs }, sample }: { form: ToolForm; sample: Arguments }): VNode {
  const [sent, setSent] = useRemembered<Arguments | undefined>("sent", undefined);
  const [runs, setRuns] = useRemembered("runs", 0);
  const given = stillValid(sent ?? sample, inputs);
  const isReady = sent || inputs.every((input) => !input.isRequired || Object.hasOwn(given, input.name));
  const answer = useLive("run", isReady ? { tool: name, arguments: given } : undefined);
  const refused = refusedInputs(answer.value?.outcome);
  const run = (values: Arguments): void => {
    setSent(values);
    setRuns(runs + 1);
  };
  return (
    <RunContext.Provider value={runs}>
      {inputs.length > 0 && <RunForm inputs={inputs} given={given} refused={refused} onRun={run} />}
      {isReady ? (
        <div aria-busy={answer.isLoading}>
          <Awaited answer={answer}>{(trial) => <TrialView trial={trial} />}</Awaited>
        </div>
      ) : (
        <Empty>Fill in the inputs and run the tool.</Empty>
      )}
    </RunContext.Provider>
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
              {form ? (
                <TryTool form={form} sample={sample} />
              ) : (
                <Empty>
                  <Message text={`This tool is not served. ${entry.remedy}`} />
                </Empty>
              )}
            </section>
          </div>
        </>
      )}
    </Awaited>
  );
}
