import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Source } from "../../studio/shapes.js";
import { useRemembered } from "../components/memory.js";
import { holdScroll } from "../components/scrolling.js";
import { Awaited } from "../components/states.js";
import { useBatches } from "../components/use-batches.js";
import { plural } from "../components/wording.js";
import { Finding } from "./finding.js";
import { hrefOf } from "./route.js";
import { useLive } from "./server.js";
import { type Line, linesOf } from "./source-lines.js";

/** How many lines are drawn around the one that a link leads to. */
const AROUND = 400;

function LineView({ line, isTarget }: { line: Line; isTarget: boolean }): VNode {
  const { number, key, rest, isDirective, diagnostics } = line;
  const row = useRef<HTMLLIElement>(null);
  const [isRevealed, setRevealed] = useRemembered("revealed", false);
  useEffect(() => {
    if (!isTarget || isRevealed) return;
    holdScroll(() => row.current?.scrollIntoView({ block: "center" }));
    setRevealed(true);
  }, [isTarget]);
  const worst = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
  return (
    <li ref={row} data-line={number} class={worst?.severity ?? (isDirective ? "directive" : "")}>
      <pre>
        {key && <b>{key}</b>}
        {rest.split(/(\{\{[^{}]{1,100}\}\})/).map((piece, index) => (index % 2 ? <var>{piece}</var> : piece))}
      </pre>
      {diagnostics.map((diagnostic) => (
        <Finding diagnostic={diagnostic} />
      ))}
    </li>
  );
}

function Lines({ source, target }: { source: Source; target: number }): VNode {
  const lines = useMemo(() => linesOf(source), [source]);
  const middle = Math.min(target, lines.length);
  const [before, earlier] = useBatches(lines.slice(0, middle).reverse(), AROUND, "lines above");
  const [after, more] = useBatches(lines.slice(middle), AROUND, "lines");
  const shown = [...before.toReversed(), ...after];
  const { length } = source.diagnostics;
  const tone = source.diagnostics.some(({ severity }) => severity === "error") ? "error" : "warning";
  return (
    <section class="source frame" aria-label="Source">
      <header>
        <span class="path">{source.path}</span>
        <span class={`badge ${length > 0 ? tone : "good"}`}>
          {length > 0 ? plural(length, "problem") : "no problems"}
        </span>
      </header>
      {earlier}
      <ol>
        {shown.map((line) => (
          <LineView key={line.number} line={line} isTarget={line.number === target} />
        ))}
      </ol>
      {more}
    </section>
  );
}

export function SourceView({ path, line }: { path: string; line: number }): VNode {
  return (
    <Awaited answer={useLive("source", { path })}>
      {(source) => <Lines source={source} target={line} />}
    </Awaited>
  );
}

export function SourcePage({ path, line }: { path: string; line: number }): VNode {
  return (
    <>
      <header class="top">
        <h1>Source</h1>
        <a href={hrefOf("page", { path })}>Read the page</a>
      </header>
      <SourceView path={path} line={line} />
    </>
  );
}
