import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Overview, ReportScreen } from "../../studio/shapes.js";
import { Remembering } from "../components/memory.js";
import { holdScroll } from "../components/scrolling.js";
import { Awaited } from "../components/states.js";
import type { Answer } from "../components/use-answer.js";
import { CodeToolsPage } from "./code-tools.js";
import { HistoryPage, ReadingPage, SearchPage } from "./pages.js";
import { ReportPage } from "./report.js";
import { type Route, useRoute } from "./route.js";
import { useLive } from "./server.js";
import { Sidebar } from "./sidebar.js";
import { SourcePage } from "./source.js";
import { ToolPage } from "./tool.js";
import { ToolsPage } from "./tools.js";
import { ViewPage } from "./try-view.js";

function screenAt(route: Route, overview: Answer<Overview>, report: Answer<ReportScreen>): VNode {
  const { screen, path = "", query = "", anchor, part } = route;
  const line = Number(route.line ?? 0);
  switch (screen) {
    case "tools":
      return <Awaited answer={overview}>{(value) => <ToolsPage overview={value} />}</Awaited>;
    case "tool":
      return <ToolPage path={path} line={line} />;
    case "view":
      return <ViewPage />;
    case "report":
      return <ReportPage report={report} tools={overview.value?.tools ?? []} />;
    case "source":
      return <SourcePage path={path} line={line} />;
    case "search":
      return <SearchPage query={query} />;
    case "code":
      return <CodeToolsPage path={path} />;
    case "page":
      return (
        <ReadingPage
          to={{ path, anchor, part, line: line || undefined, row: Number(route.row) || undefined }}
        />
      );
    case "history":
      return <HistoryPage path={path} />;
  }
}

export function Studio({ isLive }: { isLive: boolean }): VNode {
  const route = useRoute();
  const overview = useLive("overview", {});
  const report = useLive("report", {});
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const { scrollY = 0 } = route.memory;
    holdScroll(() => scrollTo(0, scrollY));
    // As after a page load, the keyboard starts from the new content.
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [route]);
  useEffect(() => {
    if (overview.value) document.title = `${overview.value.name} · pagetools studio`;
  }, [overview.value]);
  return (
    <div class="studio">
      <Sidebar route={route} overview={overview.value} report={report.value} isLive={isLive} />
      <main key={route.id} ref={main} tabIndex={-1}>
        <Remembering memory={route.memory}>{screenAt(route, overview, report)}</Remembering>
      </main>
    </div>
  );
}
