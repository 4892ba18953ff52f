import { Power, SquareTerminal } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CodeToolInfo, CodeToolsScreen } from "../../studio/shapes.js";
import { Awaited, Empty, Failure } from "../components/states.js";
import { messageOf } from "../components/use-answer.js";
import { Card } from "./card.js";
import { Logs, ManifestView } from "./code-tool-details.js";
import { SettingsForm } from "./code-tool-settings.js";
import { hrefOf } from "./route.js";
import { ask, useLive } from "./server.js";

const TONES = { loaded: "good", error: "error", "missing config": "warning", disabled: "", "not run": "" };

function Status({ tool: { name, scope, status } }: { tool: CodeToolInfo }): VNode {
  return (
    <p class="badges">
      <span class="path">{name}</span>
      <span class="badge">{scope}</span>
      <span class={`badge ${TONES[status]}`}>{status}</span>
    </p>
  );
}

function Cards({ screen: { isOn, folders, tools } }: { screen: CodeToolsScreen }): VNode {
  return (
    <>
      <header>
        <h1>Code tools</h1>
        <p class="quiet">Modules and executables, which run with your privileges.</p>
      </header>
      {!isOn && (
        <Empty icon={<Power />}>
          Code tools are off. Start the studio with <code>--code-tools</code> to load them.
        </Empty>
      )}
      {isOn && tools.length === 0 && <Empty>There are none yet in {folders.join(" or ")}.</Empty>}
      <div class="cards">
        {tools.map((tool) => (
          <Card
            key={tool.id}
            href={hrefOf("code", { path: tool.path })}
            icon={<SquareTerminal />}
            title={tool.manifest?.displayName ?? tool.name}
            about={tool.manifest?.description ?? tool.problem}
          >
            <Status tool={tool} />
          </Card>
        ))}
      </div>
    </>
  );
}

function Detail({ tool, onChange }: { tool: CodeToolInfo; onChange(): void }): VNode {
  const { id, enabled, manifest, problem } = tool;
  const [failure, setFailure] = useState<string>();
  const flip = (): void => {
    setFailure(undefined);
    ask("codeSwitch", { id, enabled: !enabled }).then(onChange, (error) => setFailure(messageOf(error)));
  };
  return (
    <>
      <header class="top">
        <div>
          <h1>{manifest?.displayName ?? tool.name}</h1>
          <p class="quiet">{manifest?.description}</p>
        </div>
        <div class="controls">
          <Status tool={tool} />
          <button type="button" role="switch" aria-label="Enabled" aria-checked={enabled} onClick={flip} />
        </div>
      </header>
      {failure && <Failure message={failure} />}
      {problem && <Failure message={problem} />}
      <div class="workbench">
        <ManifestView tool={tool} />
        <div class="stack">
          {tool.settings.length > 0 && <SettingsForm tool={tool} onSaved={onChange} />}
          <Logs id={id} />
        </div>
      </div>
    </>
  );
}

export function CodeToolsPage({ path }: { path: string }): VNode {
  const answer = useLive("codeTools", {});
  return (
    <Awaited answer={answer}>
      {(screen) => {
        const tool = screen.tools.find((candidate) => candidate.path === path);
        return tool ? <Detail tool={tool} onChange={answer.retry} /> : <Cards screen={screen} />;
      }}
    </Awaited>
  );
}
