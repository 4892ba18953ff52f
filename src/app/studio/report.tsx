import { CircleCheck } from "lucide-preact";
import type { VNode } from "preact";
import type { ReportScreen, ToolEntry } from "../../studio/shapes.js";
import { Awaited, Empty } from "../components/states.js";
import type { Answer } from "../components/use-answer.js";
import { useBatches } from "../components/use-batches.js";
import { Finding } from "./finding.js";
import { hrefOf } from "./route.js";

function Findings({ report, tools }: { report: ReportScreen; tools: readonly ToolEntry[] }): VNode {
  const { errors, diagnostics, counts } = report;
  const [shown, more] = useBatches(diagnostics, 100, "findings");
  if (errors.length + shown.length === 0)
    return <Empty icon={<CircleCheck class="mark good" />}>Every tool, view and link checks out.</Empty>;
  const toolPaths = new Set(tools.map(({ path }) => path));
  return (
    <div class="frame">
      <ul class="rows">
        {errors.map(({ message, codeTool }) => (
          <li>
            <Finding diagnostic={{ severity: "error", message }}>
              {codeTool && (
                <a class="path" href={hrefOf("code", { path: codeTool })}>
                  {codeTool}
                </a>
              )}
            </Finding>
          </li>
        ))}
        {shown.map((diagnostic) => {
          const { path, line, column } = diagnostic;
          return (
            <li>
              <Finding diagnostic={diagnostic}>
                <a class="path" href={hrefOf(toolPaths.has(path) ? "tool" : "source", { path, line })}>
                  {path}:{line}:{column}
                </a>
              </Finding>
            </li>
          );
        })}
      </ul>
      {more}
      {!more && errors.length + diagnostics.length < counts.error + counts.warning + counts.info && (
        <p class="note">
          <code>pagetools validate</code> prints the rest.
        </p>
      )}
    </div>
  );
}

export function ReportPage({
  report,
  tools,
}: {
  report: Answer<ReportScreen>;
  tools: readonly ToolEntry[];
}): VNode {
  return (
    <>
      <header>
        <h1>Report</h1>
        <p class="quiet">{report.value?.summary ?? "Checking every page…"}</p>
      </header>
      <Awaited answer={report}>{(value) => <Findings report={value} tools={tools} />}</Awaited>
    </>
  );
}
