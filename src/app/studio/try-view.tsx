import { Copy } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Diagnostic } from "../../studio/shapes.js";
import { RunContext } from "../components/memory.js";
import { Awaited, Empty, Message } from "../components/states.js";
import { useSettled } from "../components/use-settled.js";
import { Finding } from "./finding.js";
import { useLive } from "./server.js";
import { TrialView } from "./trial.js";

const FIRST_VIEW =
  "kind: pages\nas: table\ncolumns: title, file.modified\nsort: file.modified desc\nlimit: 10\n";

function select(editor: HTMLTextAreaElement, { line, column, endLine, endColumn }: Diagnostic): void {
  const lines = editor.value.split(/(?<=\n)/);
  const startOf = (number: number): number => lines.slice(0, number - 1).join("").length;
  editor.focus();
  editor.setSelectionRange(startOf(line) + column - 1, startOf(endLine) + endColumn - 1);
}

function CopyButton({ toolPage }: { toolPage: string | undefined }): VNode {
  const [status, setStatus] = useState("");
  const copy = (): void =>
    void navigator.clipboard.writeText(toolPage ?? "").then(
      () => setStatus("Copied. Save it as a page in a `tools` folder."),
      () => setStatus("The browser allows no copying here."),
    );
  return (
    <div class="controls">
      <button type="button" disabled={toolPage === undefined} onClick={copy}>
        <Copy />
        Copy as a tool page
      </button>
      <span class="quiet" aria-live="polite">
        <Message text={status} />
      </span>
    </div>
  );
}

export function ViewPage(): VNode {
  // The draft belongs to the tab, and not to one entry of its history.
  const [typed, setTyped] = useState(sessionStorage.getItem("draft") ?? FIRST_VIEW);
  useLayoutEffect(() => sessionStorage.setItem("draft", typed), [typed]);
  const view = useSettled(typed);
  const editor = useRef<HTMLTextAreaElement>(null);
  const answer = useLive("view", { view });
  const isCurrent = !answer.isLoading && answer.error === undefined && typed === view;
  return (
    <>
      <header>
        <h1>Try a view</h1>
        <p class="quiet">It runs as you type, and nothing is saved.</p>
      </header>
      <div class="workbench">
        <div class="stack">
          <textarea
            ref={editor}
            aria-label="The view's lines"
            rows={Math.max(typed.split("\n").length + 1, 10)}
            spellcheck={false}
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
          {answer.value?.diagnostics.map((diagnostic) => (
            <Finding diagnostic={diagnostic}>
              <button
                type="button"
                class="link"
                onClick={() => editor.current && select(editor.current, diagnostic)}
              >
                Line {diagnostic.line}
              </button>
            </Finding>
          ))}
          <CopyButton key={view} toolPage={isCurrent ? answer.value?.toolPage : undefined} />
        </div>
        <section aria-label="Result" aria-busy={answer.isLoading || typed !== view}>
          <RunContext.Provider value={view}>
            <Awaited answer={answer}>
              {({ trial }) =>
                trial ? <TrialView trial={trial} /> : <Empty>Fix the errors to see the result.</Empty>
              }
            </Awaited>
          </RunContext.Provider>
        </section>
      </div>
    </>
  );
}
