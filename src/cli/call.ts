import { Command } from "commander";
import { OWNER } from "../brain/access.js";
import { SetupError } from "../platform/errors.js";
import { append } from "../platform/multimap.js";
import { plural, quote } from "../platform/text.js";
import { addEmbeddingFlags, type EmbeddingFlags } from "./embeddings.js";
import { brainOption, stateDirOption } from "./options.js";
import { print, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";
import { addGrantFlags, type GrantFlags, withCatalogue } from "./with-catalogue.js";

export const callCommand = addEmbeddingFlags(addGrantFlags(new Command("call")))
  .description("print what the model would get from a tool")
  .argument("<tool>", "a page tool such as tool_digest, or a built-in one such as search_pages")
  .argument("[arguments...]", "NAME=VALUE; repeat a name for a list, and write an object as JSON")
  .addOption(brainOption())
  .addOption(stateDirOption())
  .action((name: string, pairs: string[], flags: GrantFlags & EmbeddingFlags & { brain: string }) => {
    const args = parsePairs(pairs);
    return withBrain(flags.brain, { isOneOff: true, flags }, (brain) =>
      withCatalogue(brain, flags, async (catalogue) => {
        const { text, isError, pictures = [] } = await catalogue.callTool({ caller: OWNER }, name, args);
        print(text);
        if (pictures.length > 0)
          warn(`The model also gets ${plural(pictures.length, "picture")}, which a terminal does not show.`);
        process.exitCode = isError ? 1 : 0;
      }),
    );
  });

function parsePairs(pairs: readonly string[]): Record<string, unknown> {
  const values = new Map<string, string[]>();
  for (const pair of pairs) {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined)
      throw new SetupError(`${quote(pair)} is not NAME=VALUE. A brain's folder goes after --brain.`);
    append(values, name, value);
  }
  return Object.fromEntries([...values].map(([name, list]) => [name, list.length > 1 ? list : list[0]]));
}
