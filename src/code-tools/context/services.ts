import type { z } from "zod";
import type { Reader } from "../../brain/reader.js";
import { checked } from "../manifest.js";
import type { Service } from "../module/protocol.js";
import type { Call, CallRules } from "../runner.js";
import { getNode, getNodes, nodeFilter, nodeId, nodeSearch, searchNodes } from "./read-nodes.js";
import { summarize, summaryRequest } from "./summarize.js";
import { createConnection, createNode, newConnection, newNode } from "./write-nodes.js";

/** Answers a module's `ctx` requests, with the access of whoever called the tool. */
export async function serveRequest(
  service: Service,
  argument: unknown,
  { site, signal }: Call,
  { summarizer }: CallRules,
): Promise<unknown> {
  const given = <T>(schema: z.ZodType<T>): T => checked(schema, argument, `\`ctx.${service}\` was misused.`);
  // A snapshot for each request, so that a tool sees what it has just written.
  const reader = async (): Promise<Reader> => (await site.brain.snapshot(site.caller)).reader;
  switch (service) {
    case "searchBoard":
      return searchNodes(await reader(), given(nodeSearch));
    case "getNodes":
      return getNodes(await reader(), given(nodeFilter));
    case "getNode":
      return getNode(await reader(), given(nodeId));
    case "getNarratives":
      return getNodes(await reader(), { type: "narrative" });
    case "createNode":
      return createNode(await reader(), site, given(newNode));
    case "createConnection":
      return createConnection(await reader(), site, given(newConnection));
    case "summarize":
      return summarize(given(summaryRequest), { summarizer, sample: site.sample, signal });
  }
}
