import type { IncomingMessage } from "node:http";
import {
  type Identity,
  InsufficientScope,
  InvalidToken,
  type SignIn,
  SignInUnavailable,
} from "../../auth/identity.js";
import { HttpError } from "../../platform/http/replies.js";

export const METADATA_PATH = "/.well-known/oauth-protected-resource";

/** The address of `/mcp` by the name that this request used, if sign-in knows it by that name. */
export function resourceAsCalled(
  { headers }: IncomingMessage,
  signIn: SignIn | undefined,
  resource: URL,
): URL {
  const called = signIn?.addresses
    ?.map((address) => new URL(address))
    .find(({ host }) => host === headers.host);
  return called ?? resource;
}

/** What RFC 9728 has a client read to learn where to sign in. */
export function resourceMetadata(signIn: SignIn, resource: URL, name: string): Record<string, unknown> {
  return {
    resource: resource.href,
    resource_name: name,
    authorization_servers: [signIn.issuer],
    scopes_supported: signIn.scopes,
    bearer_methods_supported: ["header"],
  };
}

/** Who sent the request. Without a valid token it throws the 401 that starts a client's sign-in. */
export async function identify(request: IncomingMessage, signIn: SignIn, resource: URL): Promise<Identity> {
  const challenge = (message: string, detail = "", status = 401): HttpError => {
    const scope = signIn.scopes ? `, scope="${signIn.scopes.join(" ")}"` : "";
    const header = `Bearer resource_metadata="${resource.origin}${METADATA_PATH}${resource.pathname}"${detail}${scope}`;
    return new HttpError(status, message, { "www-authenticate": header });
  };
  const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1];
  if (token === undefined) throw challenge("Sign in, and send the token as `Authorization: Bearer TOKEN`.");
  try {
    return await signIn.identify(token);
  } catch (error) {
    if (error instanceof InvalidToken) throw challenge(error.message, ', error="invalid_token"');
    if (error instanceof InsufficientScope)
      throw challenge(error.message, ', error="insufficient_scope"', 403);
    // A 401 would make the client throw away a token that may be good.
    if (error instanceof SignInUnavailable) throw new HttpError(503, error.message, { "retry-after": "5" });
    throw error;
  }
}
