/** The specification's words for the revisions that begin with `initialize`, and for those from 2026-07-28 on. */
export type Era = "legacy" | "modern";

/** What is looked at in a message before an SDK has checked it. */
export interface UncheckedMessage {
  readonly id?: unknown;
  readonly method?: unknown;
  readonly params?: {
    readonly requestId?: unknown;
    readonly _meta?: Readonly<Record<string, unknown>> | null;
  } | null;
}

const FIRST_MODERN_REVISION = "2026-07-28";

/** A modern message names its revision. On HTTP a header does too, and the modern SDK refuses one without the other. */
export function eraOf(message: UncheckedMessage | null | undefined, revisionHeader = ""): Era {
  if (message?.params?._meta?.["io.modelcontextprotocol/protocolVersion"] !== undefined) return "modern";
  return revisionHeader >= FIRST_MODERN_REVISION && message?.method !== "initialize" ? "modern" : "legacy";
}
