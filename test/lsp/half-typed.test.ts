import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { completionsAt } from "../../src/lsp/completion.js";
import { cursorAt } from "../../src/lsp/cursor.js";
import { checkText, toLspDiagnostic } from "../../src/lsp/diagnostics.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { definitionsAt } from "../../src/lsp/navigation.js";
import { Workspace } from "../../src/lsp/workspace.js";
import { copyOfExample, PROJECT } from "../support/folders.js";
import { TOOL } from "./brain.js";
import { endOf } from "./editor.js";

const RECIPES = [
  ...readFileSync(join(PROJECT, "docs/guide/recipes.md"), "utf8").matchAll(/^````markdown\n(.*?)^````$/gms),
].map(([, recipe]) => recipe);

test("there are recipes to type", () => expect(RECIPES.length).toBeGreaterThan(7));

// Below the protocol, so that the features share one reading of each of these thousands of texts.
test.each(RECIPES.map((recipe, index) => [index + 1, recipe]))(
  "every prefix of recipe %i is answered",
  async (_, recipe) => {
    const workspace = new Workspace(copyOfExample(), {});
    onTestFinished(() => workspace.brain.close());
    const uri = workspace.uriOf(TOOL);
    const strays = [];
    for (let version = 0; version <= recipe.length; version++) {
      const text = recipe.slice(0, version);
      workspace.keep({ uri, version, text });
      const cursor = await cursorAt(workspace, uri, endOf(text));
      const onLastCharacter = { ...cursor, column: Math.max(cursor.column - 1, 1) };
      const marks = [
        ...(await checkText(cursor)).map(toLspDiagnostic),
        ...((await completionsAt(cursor))?.items ?? []).map(({ textEdit }) => textEdit),
        ...(await definitionsAt(onLastCharacter)).filter((place) => place.uri === uri),
        await hoverAt(onLastCharacter),
      ];
      const isInText = ({ line, character }) => character >= 0 && character <= cursor.lines[line]?.length;
      for (const mark of marks)
        if (mark && !(isInText(mark.range.start) && isInText(mark.range.end))) strays.push({ text, mark });
    }
    expect(strays.slice(0, 3)).toEqual([]);
  },
);
