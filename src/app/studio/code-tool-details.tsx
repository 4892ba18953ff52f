import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { CodeToolInfo } from "../../studio/shapes.js";
import { Awaited } from "../components/states.js";
import { useLive } from "./server.js";

/** Servers in other processes write the log, and nothing announces that. */
const LOG_REFRESH_MILLISECONDS = 2_000;
const TONES = { info: "", warn: "warning", error: "error" };
const TIMES = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "medium" });

export function ManifestView({ tool: { kind, path, manifest } }: { tool: CodeToolInfo }): VNode {
  return (
    <section class="panel frame" aria-label="Manifest">
      <h2>
        Manifest <span class="badge">{kind}</span>
      </h2>
      <div class="stack tight">
        <p class="path quiet">{path}</p>
        {manifest ? <pre>{JSON.stringify(manifest, undefined, 2)}</pre> : <p>It has never loaded.</p>}
      </div>
    </section>
  );
}

export function Logs({ id }: { id: string }): VNode {
  const logs = useLive("codeLogs", { id });
  useEffect(() => {
    if (logs.isLoading || logs.error !== undefined) return undefined;
    const pause = setTimeout(logs.retry, LOG_REFRESH_MILLISECONDS);
    return () => clearTimeout(pause);
  }, [logs.isLoading, logs.value]);
  return (
    <section class="panel frame" aria-label="Recent logs">
      <h2>Recent logs</h2>
      <Awaited answer={logs}>
        {(entries) =>
          entries.length === 0 ? (
            <div class="quiet">Nothing has been logged.</div>
          ) : (
            <ul class="rows log">
              {entries.toReversed().map(({ time, level, message }) => (
                <li>
                  <pre class="main">{message}</pre>
                  <span class={`badge ${TONES[level]}`}>{level}</span>
                  <time class="aside" dateTime={time}>
                    {TIMES.format(Date.parse(time) || 0)}
                  </time>
                </li>
              ))}
            </ul>
          )
        }
      </Awaited>
    </section>
  );
}
