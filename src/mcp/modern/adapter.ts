import {
  GetSkillRequestParamsSchema,
  ListSkillsRequestParamsSchema,
  RESOURCES_DIRECTORY_READ_METHOD,
  ReadResourceDirectoryRequestParamsSchema,
  SKILLS_GET_METHOD,
  SKILLS_LIST_METHOD,
} from "@modelcontextprotocol/core/ext/skills";
import {
  type CacheHint,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type HandlerResultTypeMap,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Caller } from "../../brain/access.js";
import type { Catalogue } from "../../catalogue/catalogue.js";
import type { Connection } from "../../catalogue/catalogue-tool.js";
import { introductionOf, showsWidgets } from "../capabilities.js";
import { type McpRequest, type McpResult, type Peer, respond } from "../requests.js";

const METHODS = [
  "tools/list",
  "tools/call",
  "prompts/list",
  "prompts/get",
  "completion/complete",
  "resources/list",
  "resources/templates/list",
  "resources/read",
] as const;

/** The SDK's `SkillsExtension` works only with its `McpServer`, whose lists are the same for every caller. */
const SKILL_METHODS = [
  [SKILLS_LIST_METHOD, ListSkillsRequestParamsSchema],
  [SKILLS_GET_METHOD, GetSkillRequestParamsSchema],
  [RESOURCES_DIRECTORY_READ_METHOD, ReadResourceDirectoryRequestParamsSchema],
] as const;

/** A client that kept a skill's digests past an edit would refuse its files. */
const SKILL_CACHING: CacheHint = { ttlMs: 0, cacheScope: "private" };

/** A list depends on who asks. A page's text gets the SDK's default, which is not to be cached at all. */
const LIST_CACHING: CacheHint = { ttlMs: 5_000, cacheScope: "private" };

/** Each request says what its client can do, in an envelope that the SDK has checked. */
export function connectionOf(peer: Peer, envelope: Readonly<Record<string, unknown>> = {}): Connection {
  return {
    isSessionless: true,
    clientName: (envelope[CLIENT_INFO_META_KEY] as { name: string } | undefined)?.name,
    showsWidgets: showsWidgets(envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined),
    get caller(): Caller {
      return peer.caller();
    },
  };
}

/** A server that answers requests of revision 2026-07-28 from the catalogue. */
export function createServer(catalogue: Catalogue, peer: Peer): Server {
  const { info, ...introduction } = introductionOf(catalogue, true);
  const cacheHints = {
    "tools/list": LIST_CACHING,
    "prompts/list": LIST_CACHING,
    "resources/list": LIST_CACHING,
    "resources/templates/list": LIST_CACHING,
  };
  const server = new Server(info, { ...introduction, cacheHints });
  const answer = (request: McpRequest, { mcpReq }: ServerContext): Promise<McpResult> => {
    const { signal, notify, envelope } = mcpReq;
    const connection = connectionOf(peer, envelope);
    return respond(catalogue, peer, request, { connection, signal, notify, throwsIfUnknown: true });
  };
  for (const method of METHODS)
    server.setRequestHandler(
      method,
      async (request, context) => (await answer(request, context)) as HandlerResultTypeMap[typeof method],
    );
  for (const [method, schema] of SKILL_METHODS)
    server.setRequestHandler(method, { params: schema }, async (params, context) => ({
      ...(await answer({ method, params } as McpRequest, context)),
      ...SKILL_CACHING,
    }));
  return server;
}
