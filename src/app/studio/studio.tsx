import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Overview, ReportScreen } from "../../studio/shapes.js";
import { Awaited } from "../components/states.js";
import type { Answer } from "../components/use-answer.js";
import { CodeToolsPage } from "./code-tools.js";
import { ReadingPage, SearchPage } from "./pages.js";
import { ReportPage, SourcePage } from "./report.js";
import { type Route, useRoute } from "./route.js";
import { useLive } from "./server.js";
import { Sidebar } from "./sidebar.js";
import { ToolPage } from "./tool.js";
import { ToolsPage } from "./tools.js";

function screenAt(route: Route, overview: Answer<Overview>, report: Answer<ReportScreen>): VNode {
  const { screen, path = "", query = "", heading } = route;
  const line = Number(route.line ?? 0);
  switch (screen) {
    case "tools":
      return <Awaited answer={overview}>{(value) => <ToolsPage overview={value} />}</Awaited>;
    case "tool":
      return <ToolPage path={path} line={line} />;
    case "report":
      return <ReportPage report={report} tools={overview.value?.tools ?? []} />;
    case "source":
      return <SourcePage path={path} line={line} />;
    case "search":
      return <SearchPage query={query} />;
    case "code":
      return <CodeToolsPage path={path} />;
    case "page":
      return <ReadingPage path={path} heading={heading} />;
  }
}

export function Studio({ isLive }: { isLive: boolean }): VNode {
  const route = useRoute();
  const overview = useLive("overview", {});
  const report = useLive("report", {});
  const main = useRef<HTMLElement>(null);
  const place = `${route.screen} ${route.path}`;
  useEffect(() => {
    scrollTo(0, 0);
    // As after a page load, the keyboard starts from the new content.
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [place]);
  useEffect(() => {
    if (overview.value) document.title = `${overview.value.name} · pagetools studio`;
  }, [overview.value]);
  return (
    <div class="studio">
      <Sidebar route={route} overview={overview.value} report={report.value} isLive={isLive} />
      <main key={place} ref={main} tabIndex={-1}>
        {screenAt(route, overview, report)}
      </main>
    </div>
  );
}
