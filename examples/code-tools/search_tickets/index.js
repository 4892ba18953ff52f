// A folder module with an npm dependency and a secret. Its manifest is in manifest.json.
// It expects GET /tickets?q=…&since=…&limit=… to answer { "tickets": [...] }; change that to suit your API.

export async function call({ query, within }, ctx) {
  // Dependencies are installed before the first call, so they are imported here and not at the top.
  const { default: ms } = await import("ms");
  const span = within && ms(within);
  if (!span) return { success: false, message: `"${within}" is not a length of time. Try 36h or 2 weeks.` };

  const { baseUrl, apiKey, limit } = ctx.config;
  const since = new Date(Date.now() - span).toISOString();
  const url = `${baseUrl.replace(/\/$/, "")}/tickets?${new URLSearchParams({ q: query, since, limit })}`;
  ctx.log("GET", url);
  const response = await fetch(url, { headers: { authorization: `Bearer ${apiKey}` } });
  if (!response.ok) return { success: false, message: `The help desk answered ${response.status}.` };

  const { tickets } = await response.json();
  const message = `Tickets in the last ${ms(span, { long: true })}: ${tickets.length}.`;
  return { success: true, message, data: { results: tickets } };
}
