import { sumBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { ANY_DAY } from "../parser/dates.js";
import { byPosition, type Diagnostic, diagnose, isError, PAGE_START } from "../parser/diagnostic.js";
import { type Span, spanAt, unquote } from "../parser/span.js";
import { parseTemplate, placeholdersOf, type Values } from "../parser/template.js";
import type { InputSyntax } from "../parser/tool/input.js";
import type { ToolBlock } from "../parser/tool/tool-block.js";
import { parseToolPage } from "../parser/tool/tool-page.js";
import { textAt } from "../parser/yaml-fields.js";
import { LIMITS } from "../platform/limits.js";
import { didYouMean } from "../platform/suggest.js";
import { formatNumber, quote } from "../platform/text.js";
import { checkView } from "../views/view/check-view.js";
import { checkChoices } from "./choices.js";
import { compileInputs } from "./compile-inputs.js";
import { compileLookup } from "./compile-lookup.js";
import { resolvePlaceholders, templatesOf } from "./placeholders.js";
import { checkStepNames, namesAt } from "./step-names.js";
import type { Read, Step, Tool, ToolKind } from "./tool.js";
import { checkToolName, rangeOfKey, toolNameOf } from "./tool-name.js";

export interface Compilation {
  readonly page: Page;
  readonly name: string;
  /** Absent if an error keeps the tool out. */
  readonly tool: Tool | undefined;
  /** As much as could be compiled, so that a broken tool's other errors can be found too. */
  readonly plan: readonly Step[];
  readonly inputs: readonly InputSyntax[];
  /** All of the page's own diagnostics, in order. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Every call needs the tool list, and compiling its pages anew would take about twenty times as long. */
const compilations = new WeakMap<Page, Compilation>();

export function compile(page: Page): Compilation {
  let compilation = compilations.get(page);
  if (!compilation) {
    const name = toolNameOf(page);
    const diagnostics = [...page.diagnostics, ...checkToolName(page, name), ...checkSize(page)];
    const tool =
      diagnostics.some(({ code }) => code === "too-large") || page.unreadable
        ? undefined
        : compileBody(page, name, diagnostics);
    const isSound = !diagnostics.some((found) => isError(found) && found.code !== "failed-example");
    compilation = {
      page,
      name,
      tool: isSound ? tool : undefined,
      plan: tool?.plan ?? [],
      inputs: tool?.inputs ?? [],
      diagnostics: diagnostics.sort(byPosition),
    };
    compilations.set(page, compilation);
  }
  return compilation;
}

function checkSize({ size }: Page): Diagnostic[] {
  const message = `A tool page holds at most ${LIMITS.toolPageBytes / 1024} KB.`;
  return size > LIMITS.toolPageBytes ? [diagnose("too-large", PAGE_START, message, NOT_A_TOOL)] : [];
}

const NOT_A_TOOL = "if this page is no tool, put `tool: false` in its front matter";

function compileBody(page: Page, name: string, diagnostics: Diagnostic[]): Tool {
  const { sections, examples } = parseToolPage(page, diagnostics);
  const blocks = sections.filter((section): section is ToolBlock => !("text" in section));
  const hasSteps = /^(true|yes|on)$/i.test(textAt(page.fields, "steps") ?? "");
  diagnostics.push(...checkBlockCount(blocks, hasSteps), ...checkInstructions(sections));

  const { inputs, args } = compileInputs(
    blocks.flatMap((block) => block.inputs),
    diagnostics,
  );
  const samples = samplesOf(inputs);
  diagnostics.push(...checkStepNames(blocks, inputs));
  const steps = sections.flatMap((section) => {
    const own = "text" in section ? proseStep(section) : readSteps(section, samples, diagnostics);
    const names = namesAt(section, blocks, inputs);
    return own.map((step) => resolvePlaceholders(step, names, diagnostics));
  });
  const reads = steps.filter((step) => step.kind !== "prose");
  const kind = kindOf(reads, hasSteps);

  if (!diagnostics.some(isError)) diagnostics.push(...reads.flatMap((read) => checkChoices(read, inputs)));
  const unusedInputs = findUnused(inputs, steps, diagnostics);
  if (steps.length === 0 && !diagnostics.some(isError)) {
    diagnostics.push(
      diagnose("empty-tool", PAGE_START, "The tool has no instructions, no op and no view.", NOT_A_TOOL),
    );
  }
  return {
    name,
    title: page.title,
    description: descriptionOf(page, diagnostics),
    path: page.path,
    kind,
    widget: blocks.some(({ widget }) => widget),
    inputs,
    unusedInputs,
    args,
    plan: kind === "steps" ? steps : [...steps.filter((step) => step.kind === "prose"), ...reads],
    examples,
  };
}

function kindOf([first]: readonly Read[], hasSteps: boolean): ToolKind {
  if (!first) return "prompt";
  return hasSteps || first.kind === "use" || first.name || first.isQuiet ? "steps" : first.kind;
}

function checkBlockCount(blocks: readonly ToolBlock[], hasSteps: boolean): Diagnostic[] {
  const [allowed, hint] = hasSteps
    ? [LIMITS.steps, "split the tool in two"]
    : [1, `add \`steps: true\` to the front matter to run up to ${LIMITS.steps} in order`];
  const message = hasSteps ? `A tool runs at most ${allowed} blocks.` : "A tool page holds one block.";
  return blocks.slice(allowed).map((block) => diagnose("extra-block", block, message, hint));
}

function trimmed({ text, line }: Span): Span {
  const blankLines = /^\n*/.exec(text)?.[0].length ?? 0;
  return spanAt(text.slice(blankLines).trimEnd(), { line: line + blankLines, column: 1 });
}

function checkInstructions(sections: readonly (Span | ToolBlock)[]): Diagnostic[] {
  const bytes = sumBy(sections, (section) =>
    "text" in section ? Buffer.byteLength(trimmed(section).text) : 0,
  );
  if (bytes <= LIMITS.instructionBytes) return [];
  const message = `The instructions take ${formatNumber(bytes)} bytes, and the limit is ${formatNumber(LIMITS.instructionBytes)}.`;
  return [diagnose("too-large", PAGE_START, message, `move reference text to another page; ${NOT_A_TOOL}`)];
}

function proseStep(prose: Span): Step[] {
  const span = trimmed(prose);
  return span.text === "" ? [] : [{ kind: "prose", template: parseTemplate(span) }];
}

function readSteps(block: ToolBlock, samples: Values, diagnostics: Diagnostic[]): Step[] {
  const { op, use, args, view, name, quiet } = block;
  if (!op && !use) {
    const hint = view
      ? "a view takes `key: value` lines below `view:`"
      : "add a line such as `op: search_pages`";
    for (const { key } of args)
      diagnostics.push(diagnose("bad-arg", key, "This block has no op to take the argument.", hint));
  }
  const reads: Read[] = [];
  const lookup = op && compileLookup(op, args, samples, diagnostics);
  if (lookup) reads.push(lookup);
  if (use) {
    const templates = args.map(({ key, value }) => ({ key, value: parseTemplate(unquote(value)) }));
    reads.push({ kind: "use", target: use, args: templates });
  }
  if (view) {
    checkView(view, diagnostics);
    reads.push({ kind: "view", view });
  }
  return reads.map((read) => ({ ...read, name, isQuiet: quiet !== undefined }));
}

/** A value for each input that stands for its type, so that the slots it fills can be checked. */
function samplesOf(inputs: readonly InputSyntax[]): Values {
  const samples = new Map([["today", ANY_DAY]]);
  for (const { name, type, choices, default: preset } of inputs) {
    const sample = {
      string: undefined,
      number: "1",
      integer: "1",
      boolean: "true",
      date: ANY_DAY,
      enum: choices[0],
    }[type];
    const value = (type === "date" ? undefined : preset?.text) || sample;
    if (value === undefined) samples.delete(name);
    else samples.set(name, value);
  }
  return samples;
}

function findUnused(
  inputs: readonly InputSyntax[],
  steps: readonly Step[],
  diagnostics: Diagnostic[],
): string[] {
  const used = new Set(
    steps
      .flatMap(templatesOf)
      .flatMap(placeholdersOf)
      .map(({ name }) => name),
  );
  const unused = inputs.filter(({ name }) => !used.has(name));
  // With errors, the input's placeholder may be on a line that did not parse.
  for (const input of diagnostics.some(isError) ? [] : unused) {
    const message = `No placeholder uses ${quote(input.name)}, so its value is only told to the model.`;
    diagnostics.push(
      diagnose("unused-input", input, message, `write \`{{${input.name}}}\` where it should apply`),
    );
  }
  return unused.map(({ name }) => name);
}

function descriptionOf(page: Page, diagnostics: Diagnostic[]): string {
  const description = textAt(page.fields, "description");
  if (description) return description;
  const misspelt = Object.keys(page.fields).find((key) => didYouMean(key, ["description"]));
  const hint =
    misspelt && misspelt !== "description"
      ? { suggestion: "description" }
      : "add `description:` to the front matter";
  const message = "The tool has no description, which is how Claude decides when to call it.";
  diagnostics.push(
    diagnose("missing-description", rangeOfKey(page, misspelt ?? "description"), message, hint),
  );
  return page.title;
}
