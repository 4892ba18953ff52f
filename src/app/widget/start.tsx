import type { App } from "@modelcontextprotocol/ext-apps";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Arguments, RunScreen } from "../../screens/shapes.js";
import { type Memory, Remembering, RunContext } from "../components/memory.js";
import { OutcomeView, refusedInputs } from "../components/outcome.js";
import { RunForm } from "../components/run-form.js";
import { Awaited, Failure, Loading } from "../components/states.js";
import { useScreen } from "./host.js";

/** What the host has said so far about the call that opened the widget. */
export interface Call {
  readonly tool: string;
  readonly given?: Arguments;
  /** What the model got. It identifies this call, and is shown if the widget cannot fetch its data. */
  readonly text?: string;
  /** Set once the wait for the result has timed out. Some hosts never send one. */
  readonly isLate?: boolean;
  readonly failure?: string;
}

function Run({ app, call, first }: { app: App; call: Call; first: Arguments }): VNode {
  const { tool, text } = call;
  const [sent, setSent] = useState<Arguments>();
  const [runs, setRuns] = useState(0);
  const run = (values: Arguments): void => {
    setSent(values);
    setRuns(runs + 1);
  };
  const request = sent ? { arguments: sent, fresh: true } : { arguments: first, text };
  const answer = useScreen<RunScreen>(app, { tool, ...request }, [sent ?? text]);
  const { form, outcome, hasChanged } = answer.value ?? {};
  return (
    <div class="stack">
      {form && (
        <header>
          <h1>{form.title}</h1>
          <p class="quiet">{form.description}</p>
        </header>
      )}
      {form && form.inputs.length > 0 && (
        <RunForm inputs={form.inputs} given={sent ?? first} refused={refusedInputs(outcome)} onRun={run} />
      )}
      {hasChanged && (
        <p class="quiet">This is a new run, and its result differs from the one that Claude got.</p>
      )}
      <div aria-busy={answer.isLoading}>
        <RunContext.Provider value={`${JSON.stringify(first)} ${runs}`}>
          <Awaited answer={answer}>{(screen) => <OutcomeView outcome={screen.outcome} />}</Awaited>
        </RunContext.Provider>
      </div>
      {!outcome && answer.error !== undefined && text && <pre class="as-typed">{text}</pre>}
    </div>
  );
}

/** The widget's first screen: the result of the call that opened it. */
export function Start({ app, call }: { app: App; call: Call }): VNode {
  const { given, text, isLate, failure } = call;
  const [memory] = useState<Memory>({});
  if (given && (text !== undefined || isLate)) {
    return (
      <Remembering memory={memory}>
        <Run key={JSON.stringify(given)} app={app} call={call} first={given} />
      </Remembering>
    );
  }
  if (text !== undefined) return <pre class="as-typed">{text}</pre>;
  return failure === undefined ? <Loading /> : <Failure message={failure} />;
}
