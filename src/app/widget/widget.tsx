import type { App } from "@modelcontextprotocol/ext-apps";
import { ArrowLeft } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Destination, PageScreen } from "../../screens/shapes.js";
import { type Navigation, NavigationContext } from "../components/links.js";
import { PageView } from "../components/page.js";
import { holdScroll } from "../components/scrolling.js";
import { Awaited } from "../components/states.js";
import { useScreen } from "./host.js";
import { type Call, Start } from "./start.js";

interface OpenPage {
  readonly to: Destination;
  /** The link that was followed, which Back returns to. */
  readonly opener: HTMLElement;
}

function Page({ app, to, onBack }: { app: App; to: Destination; onBack(): void }): VNode {
  const { path, ...at } = to;
  const answer = useScreen<PageScreen>(app, { page: path, at }, [to]);
  const back = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    back.current?.focus({ preventScroll: true });
    holdScroll(() => back.current?.scrollIntoView({ block: "nearest" }));
  }, []);
  return (
    <div class="stack">
      <button type="button" class="back" ref={back} onClick={onBack}>
        <ArrowLeft />
        Back
      </button>
      <Awaited answer={answer}>{(screen) => <PageView screen={screen} />}</Awaited>
      {/* The frame is as tall as the page, so nothing in it can stick to the top of the window. */}
      <button type="button" class="back beside" aria-label="Return" title="Back" onClick={onBack}>
        <ArrowLeft />
      </button>
    </div>
  );
}

export function Widget({ app, call }: { app: App; call: Call }): VNode {
  const [trail, setTrail] = useState<readonly OpenPage[]>([]);
  const [left, setLeft] = useState<OpenPage>();
  const navigation = useMemo<Navigation>(
    () => ({
      hrefOf: () => "#",
      openPage: (to, opener) => setTrail((before) => [...before, { to, opener }]),
      openWeb: (url) => void app.openLink({ url }),
    }),
    [app],
  );
  const goBack = (): void => {
    setLeft(trail.at(-1));
    setTrail(trail.slice(0, -1));
  };
  useEffect(() => {
    if (!left) return;
    left.opener.focus({ preventScroll: true });
    holdScroll(() => left.opener.scrollIntoView({ block: "center", inline: "nearest" }));
  }, [left]);
  // Earlier screens are hidden and not dropped, so Back finds them sorted and folded as they were.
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
