import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Requests } from "../../studio/shapes.js";
import type { AskSubtotals } from "../components/subtotals.js";
import { type Answer, useAnswer } from "../components/use-answer.js";

/** Long enough that a checkout, or a save in two steps, counts as one change. */
const SETTLE_MILLISECONDS = 100;

/** Goes up whenever the brain may have changed. */
export const RevisionContext = createContext(0);

/** The page's own query holds the token. */
export async function ask<Name extends keyof Requests>(
  name: Name,
  args: Requests[Name][0],
): Promise<Requests[Name][1]> {
  const response = await fetch(`/${name}${location.search}`, {
    method: "POST",
    body: JSON.stringify(args),
  }).catch(() => {
    throw new Error("The studio has stopped. Start it again, and open the address that it prints.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** The server's answer, kept current as files are saved. Without arguments, nothing is asked yet. */
export function useLive<Name extends keyof Requests>(
  name: Name,
  args: Requests[Name][0] | undefined,
): Answer<Requests[Name][1]> & { readonly askSubtotals: AskSubtotals } {
  const inputs = [JSON.stringify(args), useContext(RevisionContext)];
  const answer = useAnswer(() => args && ask(name, args), inputs);
  return {
    ...answer,
    askSubtotals: (request) => ask("subtotals", { screen: name, args: { ...args }, request }),
  };
}

/** The revision is 0 until the page listens. An answer from before that could miss a save. */
export function useChanges(): { revision: number; isLive: boolean } {
  const [revision, setRevision] = useState(0);
  const [isLive, setLive] = useState(true);
  useEffect(() => {
    let changes: EventSource | undefined;
    let settling: number | undefined;
    const advance = (): void => setRevision((before) => before + 1);
    // A browser opens only six connections to a server, so a hidden tab gives up its own.
    const listen = (): void => {
      changes?.close();
      if (document.hidden) return;
      changes = new EventSource(`/changes${location.search}`);
      changes.onerror = () => setLive(false);
      changes.onopen = () => {
        setLive(true);
        advance();
      };
      changes.onmessage = () => {
        clearTimeout(settling);
        settling = window.setTimeout(advance, SETTLE_MILLISECONDS);
      };
    };
    listen();
    document.addEventListener("visibilitychange", listen);
  }, []);
  return { revision, isLive };
}
