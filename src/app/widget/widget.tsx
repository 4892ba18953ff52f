import type { App } from "@modelcontextprotocol/ext-apps";
import { ArrowLeft } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Arguments, Destination, PageScreen, RunScreen } from "../../mcp/widget/shapes.js";
import { type Navigation, NavigationContext } from "../components/links.js";
import { OutcomeView } from "../components/outcome.js";
import { PageView } from "../components/page.js";
import { RunForm } from "../components/run-form.js";
import { Awaited, Failure, Loading } from "../components/states.js";
import { useAnswer } from "../components/use-answer.js";
import { fetchScreen } from "./host.js";

/** What the host has said so far about the call that opened the widget. */
export interface Call {
  readonly tool: string;
  readonly given?: Arguments;
  /** What the model got, which stands in where the widget cannot fetch its data. */
  readonly text?: string;
  readonly failure?: string;
}

interface OpenPage {
  readonly to: Destination;
  /** The link that was followed, which gets the focus back. */
  readonly opener: Element | null;
}

function Run({ app, call, first }: { app: App; call: Call; first: Arguments }): VNode {
  const [given, setGiven] = useState(first);
  const answer = useAnswer(() => fetchScreen<RunScreen>(app, { tool: call.tool, arguments: given }), [given]);
  const form = answer.value?.form;
  return (
    <div class="stack">
      {form && (
        <header>
          <h1>{form.title}</h1>
          <p class="quiet">{form.description}</p>
        </header>
      )}
      {form && form.inputs.length > 0 && <RunForm inputs={form.inputs} given={given} onRun={setGiven} />}
      <div aria-busy={answer.isLoading}>
        <Awaited answer={answer}>{({ outcome }) => <OutcomeView outcome={outcome} />}</Awaited>
      </div>
      {!form && answer.error !== undefined && call.text && <pre class="as-typed">{call.text}</pre>}
    </div>
  );
}

function Start({ app, call }: { app: App; call: Call }): VNode {
  const { given, text, failure } = call;
  if (given) return <Run key={JSON.stringify(given)} app={app} call={call} first={given} />;
  if (text !== undefined) return <pre class="as-typed">{text}</pre>;
  return failure === undefined ? <Loading /> : <Failure message={failure} />;
}

function Page({ app, to, onBack }: { app: App; to: Destination; onBack(): void }): VNode {
  const answer = useAnswer(() => fetchScreen<PageScreen>(app, { page: to.path }), [to]);
  const back = useRef<HTMLButtonElement>(null);
  useEffect(() => back.current?.focus(), []);
  return (
    <div class="stack">
      <button type="button" class="back" ref={back} onClick={onBack}>
        <ArrowLeft />
        Back
      </button>
      <Awaited answer={answer}>{(screen) => <PageView screen={screen} heading={to.heading} />}</Awaited>
    </div>
  );
}

export function Widget({ app, call }: { app: App; call: Call }): VNode {
  const [trail, setTrail] = useState<readonly OpenPage[]>([]);
  const [left, setLeft] = useState<OpenPage>();
  const navigation = useMemo<Navigation>(
    () => ({
      hrefOf: () => "#",
      openPage: (to) => setTrail((before) => [...before, { to, opener: document.activeElement }]),
      openWeb: (url) => void app.openLink({ url }),
    }),
    [app],
  );
  const goBack = (): void => {
    setLeft(trail.at(-1));
    setTrail(trail.slice(0, -1));
  };
  useEffect(() => {
    if (left?.opener instanceof HTMLElement) left.opener.focus();
  }, [left]);
  // Earlier screens are hidden and not dropped, so the way back finds them sorted and folded as they were.
  const screens = [
    <Start app={app} call={call} />,
    ...trail.map(({ to }) => <Page app={app} to={to} onBack={goBack} />),
  ];
  return (
    <NavigationContext.Provider value={navigation}>
      <main>
        {screens.map((screen, index) => (
          <div hidden={index < trail.length}>{screen}</div>
        ))}
      </main>
    </NavigationContext.Provider>
  );
}
