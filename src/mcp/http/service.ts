import type { IncomingMessage, ServerResponse } from "node:http";
import type { Identity } from "../../auth/identity.js";
import type { Log } from "../../auth/log.js";
import type { Catalogue } from "../../catalogue/catalogue.js";
import type { Sessions } from "./sessions.js";

/** What the endpoint shares with the adapters of both eras. */
export interface Service {
  readonly catalogue: Catalogue;
  readonly sessions: Sessions;
  readonly stateless: boolean;
  readonly log: Log;
}

/** A request that has passed sign-in and the rate limit. */
export interface Admitted {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly identity: Identity;
  /** The JSON of a POST. */
  readonly body: unknown;
}
