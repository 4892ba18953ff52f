import { errors } from "oidc-provider";
import { errorPage } from "../pages.js";
import { UnusableDocument } from "./client-documents.js";
import { NoAllowedCallback } from "./clients.js";

const RETRY = "Go back to the app that sent you here, and connect again.";
const ADD_AGAIN = "Trying again will not help. Remove this connection from the app, and add it afresh.";
const ASK = "Ask whoever runs this server to look at its log.";

/** Says in a person's words what went wrong, and what they can do about it. */
export function errorPageFor(error: unknown): string {
  if (error instanceof errors.SessionNotFound)
    return errorPage("The page has expired, or was opened in another browser.", RETRY);
  if (error instanceof UnusableDocument)
    return errorPage("This server could not read the app's description of itself.", ASK);
  if (error instanceof errors.InvalidClient)
    return errorPage("This server does not know the app, or has forgotten it.", ADD_AGAIN);
  if (error instanceof NoAllowedCallback || error instanceof errors.InvalidRedirectUri)
    return errorPage(
      "The app wants your access sent to an address that is not allowed for it.",
      "If you trust the app, ask whoever runs this server to allow that address. Then add the connection afresh.",
    );
  const status = statusOf(error);
  if (status === 429) return errorPage("Too many requests have come from your network.", "Wait a minute.");
  if (status < 500) return errorPage("The request is incomplete, or not one that this server takes.", RETRY);
  return errorPage("Something went wrong on this server.", ASK);
}

/** The errors of the provider, and of reading a form, carry their own HTTP status. */
export function statusOf(error: unknown): number {
  return (error as { status?: number }).status ?? 500;
}
