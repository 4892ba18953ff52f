import type { Caller } from "../brain/access.js";
import type { Snapshot } from "../brain/brain.js";
import type { Answer } from "../catalogue/answer.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import type { CallOptions, Connection } from "../catalogue/catalogue-tool.js";
import { completePrompt, getPrompt, listPrompts } from "../catalogue/prompts.js";
import { completePath, listResources, PAGE_TEMPLATE, readResource } from "../catalogue/resources.js";
import { getSkill, listSkillFolder, listSkills, readSkillFile } from "../catalogue/skills.js";
import { readWidget } from "../catalogue/widget/resource.js";
import { quote } from "../platform/text.js";
import { asInvalidParams, ERROR_CODES, ProtocolError } from "./protocol-error.js";

// The answers that both eras of the protocol share. An adapter hands its SDK's requests to `respond`.

interface Named<Value> {
  readonly name: string;
  readonly arguments?: Readonly<Record<string, Value>> | undefined;
  readonly _meta?: { readonly progressToken?: string | number | undefined } | undefined;
}

interface Completion {
  readonly ref: { readonly type: "ref/prompt"; readonly name: string } | { readonly type: "ref/resource" };
  readonly argument: { readonly name: string; readonly value: string };
}

export type McpRequest =
  | { readonly method: "tools/list" | "prompts/list" | "resources/templates/list" }
  | { readonly method: "tools/call"; readonly params: Named<unknown> }
  | { readonly method: "prompts/get"; readonly params: Named<string> }
  | { readonly method: "completion/complete"; readonly params: Completion }
  | {
      readonly method: "resources/list" | "skills/list";
      readonly params?: { cursor?: string | undefined } | undefined;
    }
  | {
      readonly method: "resources/read" | "skills/get" | "resources/directory/read";
      readonly params: { readonly uri: string };
    };

export type McpResult = Record<string, unknown>;

/** The client at the other end of a transport. */
export interface Peer {
  /** Asked at each request and notice, since a user's groups can change while they are connected. */
  readonly caller: () => Caller;
  /** Wraps the answering of each request, as to log it. `signal` is aborted if the client cancels. */
  readonly around?: (
    answer: (onHits?: Exchange["onHits"]) => Promise<McpResult>,
    request: McpRequest,
    signal: AbortSignal,
  ) => Promise<McpResult>;
}

/** What an SDK offers while one request is answered. */
interface Exchange extends Pick<CallOptions, "sample" | "throwsIfUnknown" | "onHits"> {
  readonly connection: Connection;
  readonly signal: AbortSignal;
  readonly notify: (notification: { method: "notifications/progress"; params: Progress }) => Promise<void>;
}

type Progress = { progressToken: string | number; progress: number; message: string };

const MAX_COMPLETIONS = 100;
const TAKE_NO_PARAMS = ["tools/list", "prompts/list"];

/** Rejects as soon as the client cancels, whether or not the work stops. */
export function respond(
  catalogue: Catalogue,
  { around = (answer) => answer() }: Peer,
  request: McpRequest,
  exchange: Exchange,
): Promise<McpResult> {
  const { signal } = exchange;
  const answer = (onHits?: Exchange["onHits"]): Promise<McpResult> =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      resultOf(catalogue, request, { ...exchange, onHits }).then(resolve, (error: unknown) =>
        reject(TAKE_NO_PARAMS.includes(request.method) ? error : asInvalidParams(error)),
      );
    });
  return around(answer, request, signal);
}

async function resultOf(catalogue: Catalogue, request: McpRequest, exchange: Exchange): Promise<McpResult> {
  const { brain } = catalogue;
  const { connection, onHits } = exchange;
  switch (request.method) {
    case "tools/list":
      return { tools: await catalogue.listTools(connection) };
    case "tools/call":
      return callTool(catalogue, request.params, exchange);
    case "prompts/list":
      return { prompts: await listPrompts(await brain.snapshotForLists(connection.caller)) };
    case "prompts/get": {
      const snapshot = await brain.snapshot(connection.caller);
      const canWrite = catalogue.allowsWrites && snapshot.access.isWriter;
      const answer = await getPrompt(snapshot, request.params.name, request.params.arguments ?? {}, canWrite);
      onHits?.(answer.hits);
      const blocks = blocksOf({ ...answer, text: await catalogue.withSyncNote(answer.text) }, connection);
      return { messages: blocks.map((content) => ({ role: "user", content })) };
    }
    case "completion/complete":
      return complete(await brain.snapshot(connection.caller), request.params);
    case "resources/list":
      return listResources(await brain.snapshot(connection.caller), request.params?.cursor);
    case "resources/templates/list":
      return { resourceTemplates: [PAGE_TEMPLATE] };
    case "resources/read": {
      const { uri } = request.params;
      const snapshot = await brain.snapshot(connection.caller);
      const content =
        (await readWidget(uri)) ??
        (await readResource(snapshot, uri)) ??
        (await readSkillFile(snapshot, uri));
      if (content) return { contents: [content] };
      throw new ProtocolError(ERROR_CODES.resourceNotFound, `There is no resource ${quote(uri)}.`, { uri });
    }
    case "skills/list":
      return listSkills(await brain.snapshot(connection.caller), request.params?.cursor);
    case "skills/get":
      return { skill: await getSkill(await brain.snapshot(connection.caller), request.params.uri) };
    case "resources/directory/read":
      return {
        resources: await listSkillFolder(await brain.snapshot(connection.caller), request.params.uri),
      };
  }
}

async function callTool(
  catalogue: Catalogue,
  { name, arguments: given = {}, _meta }: Named<unknown>,
  { connection, notify, ...options }: Exchange,
): Promise<McpResult> {
  const progressToken = _meta?.progressToken;
  let notices = 0;
  const progress = (message: string): void => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++notices, message };
    notify({ method: "notifications/progress", params }).catch(() => undefined);
  };
  const { isError, ...answer } = await catalogue.callTool(connection, name, given, { ...options, progress });
  return { content: blocksOf(answer, connection), ...(isError && { isError }) };
}

/** Claude Desktop drops a larger result whole, so it would not even show a warning in it. */
const DESKTOP = { name: "claude-ai", resultBytes: 1024 * 1024 };

function blocksOf({ text, pictures = [] }: Answer, { clientName }: Connection): object[] {
  const blocks = [{ type: "text", text }, ...pictures.map((picture) => ({ type: "image", ...picture }))];
  if (clientName !== DESKTOP.name || Buffer.byteLength(JSON.stringify(blocks)) < DESKTOP.resultBytes)
    return blocks;
  const note =
    "No picture is shown, as this app takes about 780 KB of pictures in a result. Read a smaller one alone, or ask the user to attach it to the chat.";
  return [{ type: "text", text: `${text}\n\n${note}` }];
}

function complete(snapshot: Snapshot, { ref, argument }: Completion): McpResult {
  const values =
    ref.type === "ref/prompt"
      ? completePrompt(snapshot, ref.name, argument.name, argument.value)
      : completePath(snapshot, argument.value);
  const total = values.length;
  return {
    completion: { values: values.slice(0, MAX_COMPLETIONS), total, hasMore: total > MAX_COMPLETIONS },
  };
}
