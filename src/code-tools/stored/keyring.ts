import type { AsyncEntry } from "@napi-rs/keyring";
import { withTimeout } from "es-toolkit";

/** A locked keyring waits for a person, who may not be there. */
const PATIENCE_MILLISECONDS = 60_000;

/** Throws where the system has no keyring, or the native package is not installed. */
export async function withKeyringEntry<T>(
  account: string,
  use: (entry: AsyncEntry) => Promise<T>,
): Promise<T> {
  const { AsyncEntry } = await import("@napi-rs/keyring");
  // The library would fall back on Linux's kernel keyring, which forgets everything at a restart.
  const entry = new AsyncEntry("pagetools", account, { linux: { store: "secret-service" } });
  return withTimeout(() => use(entry), PATIENCE_MILLISECONDS);
}
