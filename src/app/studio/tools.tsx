import { FileX, ListOrdered, MessageSquareText, ScanSearch, Table2 } from "lucide-preact";
import type { VNode } from "preact";
import type { Overview, ToolEntry } from "../../studio/shapes.js";
import { Empty, Failure } from "../components/states.js";
import { useBatches } from "../components/use-batches.js";
import { plural } from "../components/wording.js";
import { Card } from "./card.js";
import { Finding } from "./finding.js";
import { hrefOf } from "./route.js";
import { Skills } from "./skills.js";

const MAX_NAMED = 10;
const ICONS = { prompt: MessageSquareText, lookup: ScanSearch, view: Table2, steps: ListOrdered };

export function KindIcon({ kind }: Pick<ToolEntry, "kind">): VNode {
  const Icon = kind ? ICONS[kind] : FileX;
  return <Icon />;
}

export function ToolBadges({ tool: { name, kind, widget } }: { tool: ToolEntry }): VNode {
  return (
    <p class="badges">
      <span class="path">{name}</span>
      {kind ? <span class="badge">{kind}</span> : <span class="badge error">not served</span>}
      {widget && <span class="badge accent">widget</span>}
    </p>
  );
}

function ToolCount({ used, limit }: Overview["toolCount"]): VNode {
  return (
    <div class="tool-count">
      <p class="quiet">
        <strong>{used}</strong> of {limit} tools used
      </p>
      <div aria-hidden="true">
        {Array.from({ length: limit }, (_, index) => (
          <span class={index < used ? "used" : ""} />
        ))}
      </div>
    </div>
  );
}

export function ToolsPage({ overview }: { overview: Overview }): VNode {
  const [tools, more] = useBatches(overview.tools, 50, "tools");
  const { leftOut } = overview;
  const names = leftOut.slice(0, MAX_NAMED).join(", ") + (leftOut.length > MAX_NAMED ? " and others" : "");
  return (
    <>
      <header class="top">
        <div>
          <h1>Tools</h1>
          <p class="quiet">What Claude can call in this brain of {plural(overview.pages, "page")}.</p>
        </div>
        <ToolCount {...overview.toolCount} />
      </header>
      {leftOut.length > 0 && (
        <Failure
          message={`${plural(leftOut.length, "tool")} left out, since the brain is at its limit: ${names}.`}
        />
      )}
      {overview.notices.map((notice) => (
        <Finding diagnostic={notice} />
      ))}
      {tools.length === 0 && (
        <Empty>
          No tools yet. Save a page in a <code>tools</code> folder, or run <code>pagetools new</code>.
        </Empty>
      )}
      <div class="cards">
        {tools.map((tool) => (
          <Card
            key={tool.path}
            href={hrefOf("tool", { path: tool.path })}
            icon={<KindIcon kind={tool.kind} />}
            title={tool.title}
            about={tool.description}
          >
            <ToolBadges tool={tool} />
          </Card>
        ))}
      </div>
      {more}
      <Skills skills={overview.skills} />
    </>
  );
}
