import { type Catalogue, INSTRUCTIONS } from "../catalogue/catalogue.js";
import { VERSION } from "../platform/build-info.js";

// What the server and a client say of themselves, in either era.

const EXTENSIONS = { "io.modelcontextprotocol/skills": { directoryRead: true } };

interface Introduction {
  readonly info: { name: string; title: string; version: string };
  readonly capabilities: Record<"tools" | "prompts" | "resources", { listChanged: boolean }> & {
    completions: Record<string, never>;
    extensions: Record<string, { directoryRead: boolean }>;
  };
  readonly instructions: string;
}

export function introductionOf({ brain }: Catalogue, listChanged: boolean): Introduction {
  const lists = { listChanged };
  return {
    info: { name: "pagetools", title: `pagetools: ${brain.name}`, version: VERSION },
    capabilities: { tools: lists, prompts: lists, resources: lists, completions: {}, extensions: EXTENSIONS },
    instructions: INSTRUCTIONS,
  };
}

export function showsWidgets(client: { readonly extensions?: object | undefined } | undefined): boolean {
  return "io.modelcontextprotocol/ui" in (client?.extensions ?? {});
}
