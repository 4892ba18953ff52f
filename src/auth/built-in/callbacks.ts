const CLAUDE = ["https://claude.ai/api/mcp/auth_callback", "https://claude.com/api/mcp/auth_callback"];

/** The OAuth callbacks of well-known apps. */
export const KNOWN_CALLBACKS: readonly string[] = [
  ...CLAUDE,
  "https://chatgpt.com/connector_platform_oauth_redirect",
  "https://vscode.dev/redirect",
  "https://insiders.vscode.dev/redirect",
  "https://www.cursor.com/agents/mcp/oauth/callback",
  "cursor://anysphere.cursor-mcp/oauth/callback",
];
const CHATGPT_CONNECTOR = /^https:\/\/chatgpt\.com\/connector\/oauth\/[\w-]{1,200}$/;
const LOOPBACK = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/.{0,200})?$/;

/** Those that lead to a known app, to the person's own computer, or where the operator has allowed. */
export function allowedCallbacks(asked: readonly unknown[], alsoAllowed: readonly string[]): string[] {
  const exact = [...KNOWN_CALLBACKS, ...alsoAllowed];
  const allowed = asked
    .filter((uri) => typeof uri === "string")
    .filter((uri) => exact.includes(uri) || CHATGPT_CONNECTOR.test(uri) || LOOPBACK.test(uri));
  // Claude may come back on either of its hosts.
  return [...new Set(allowed.flatMap((uri) => (CLAUDE.includes(uri) ? [uri, ...CLAUDE] : uri)))];
}

/** Where a person is sent after signing in, in their words. */
export function describeCallback(uri: string): string {
  const { protocol, host } = new URL(uri);
  if (LOOPBACK.test(uri)) return `a program on this computer (${host})`;
  return protocol === "https:" ? host : `the app on this computer that opens ${protocol} links`;
}
