import type { AsyncEntry } from "@napi-rs/keyring";

/**
 * An entry in the system's keyring. It throws where there is no keyring, or the native package is not installed.
 * Linux's kernel keyring is ruled out, because it forgets everything at a restart.
 */
export async function keyringEntry(account: string): Promise<AsyncEntry> {
  const { AsyncEntry } = await import("@napi-rs/keyring");
  return new AsyncEntry("pagetools", account, { linux: { store: "secret-service" } });
}
