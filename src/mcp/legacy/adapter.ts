import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  CompleteRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { once } from "es-toolkit";
import * as z from "zod";
import type { Caller } from "../../brain/access.js";
import type { Catalogue } from "../../catalogue/catalogue.js";
import type { Connection } from "../../catalogue/catalogue-tool.js";
import type { Sample } from "../../code-tools/runner.js";
import { introductionOf, showsWidgets } from "../capabilities.js";
import { type Peer, respond } from "../requests.js";

const REQUESTS = [
  ListToolsRequestSchema,
  CallToolRequestSchema,
  ListPromptsRequestSchema,
  GetPromptRequestSchema,
  CompleteRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ReadResourceRequestSchema,
  // This SDK does not know the skills extension, whose requests have the parameters of those for resources.
  ListResourcesRequestSchema.extend({ method: z.literal("skills/list") }),
  ReadResourceRequestSchema.extend({ method: z.literal("skills/get") }),
  ReadResourceRequestSchema.extend({ method: z.literal("resources/directory/read") }),
];

/** Each SDK server would build its own, and without sessions there is a server for every request. */
const sharedValidator = once(() => new AjvJsonSchemaValidator());

/** A server that gives the catalogue to one client of revision 2025-11-25 or earlier. */
export function createServer(catalogue: Catalogue, peer: Peer, { isSessionless = false } = {}): Server {
  const { info, ...introduction } = introductionOf(catalogue, !isSessionless);
  const server = new Server(info, { ...introduction, jsonSchemaValidator: sharedValidator() });
  const connection: Connection = {
    isSessionless,
    get caller(): Caller {
      return peer.caller();
    },
    get clientName(): string | undefined {
      return server.getClientVersion()?.name;
    },
    get showsWidgets(): boolean {
      return showsWidgets(server.getClientCapabilities());
    },
  };
  for (const schema of REQUESTS)
    server.setRequestHandler(schema, (request, { signal, sendNotification: notify, requestId }) =>
      respond(catalogue, peer, request, {
        connection,
        signal,
        notify,
        sample: samplerFor(server, requestId),
      }),
    );
  if (isSessionless) return server;
  let stopWatching: (() => void) | undefined;
  server.oninitialized = (): void => {
    stopWatching ??= catalogue.notices.listen(connection, (list) =>
      server.notification({ method: `notifications/${list}/list_changed` }),
    );
  };
  server.onclose = (): void => stopWatching?.();
  return server;
}

function samplerFor(server: Server, relatedRequestId: RequestId): Sample | undefined {
  if (!server.getClientCapabilities()?.sampling) return undefined;
  return async ({ system, prompt, maxTokens, signal }) => {
    const { content } = await server.createMessage(
      {
        systemPrompt: system,
        messages: [{ role: "user", content: { type: "text", text: prompt } }],
        maxTokens,
      },
      // A person may have to approve the request, so only the call's own deadline ends the wait.
      { relatedRequestId, signal, timeout: 2 ** 30 },
    );
    return content.type === "text" ? content.text : "";
  };
}
