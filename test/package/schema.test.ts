import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { settingsSchema } from "../../src/brain/settings.js";
import { PROJECT } from "../support/folders.js";

test("pagetools.schema.json is current; `npm run schema` writes it", async () => {
  // Draft 7 is the newest that every editor reads in full.
  const schema = z.toJSONSchema(settingsSchema.meta({ title: "pagetools.json" }), { target: "draft-7" });
  await expect(`${JSON.stringify(schema, undefined, 2)}\n`).toMatchFileSnapshot(
    join(PROJECT, "pagetools.schema.json"),
  );
});
