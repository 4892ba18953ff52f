import type { z } from "zod";
import type { Op } from "../ops/op.js";
import type { Span } from "../parser/span.js";
import type { Template } from "../parser/template.js";
import type { Example } from "../parser/tool/example.js";
import type { InputSyntax } from "../parser/tool/input.js";
import type { Condition } from "../parser/view/condition.js";
import type { ViewSyntax } from "../parser/view/view.js";

export type ToolKind = "prompt" | "lookup" | "view" | "steps";

export interface Lookup {
  readonly kind: "lookup";
  readonly op: Op;
  readonly args: ReadonlyMap<string, Template>;
  /** Set, in place of `path` among the arguments, where that is typed as a list. */
  readonly paths: readonly Template[] | undefined;
  readonly where: readonly Condition[];
  /** A search's other wordings. */
  readonly also: readonly Template[];
}

export interface Use {
  readonly kind: "use";
  readonly target: Span;
  readonly args: readonly { readonly key: Span; readonly value: Template }[];
  /** Set by `linkTools`, since a page is compiled alone. */
  readonly tool?: Tool;
}

/** What a block runs. */
export type Read = (Lookup | Use | { readonly kind: "view"; readonly view: ViewSyntax }) & {
  /** What later steps call its result. */
  readonly name?: Span | undefined;
  readonly isQuiet?: boolean;
};

/** A piece of a plan. The pieces stand in the order of the result. */
export type Step = { readonly kind: "prose"; readonly template: Template } | Read;

/** A compiled tool page. */
export interface Tool {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly path: string;
  readonly kind: ToolKind;
  readonly widget: boolean;
  readonly inputs: readonly InputSyntax[];
  /** Inputs that no placeholder uses. The model is told their values all the same. */
  readonly unusedInputs: readonly string[];
  readonly args: z.ZodObject;
  readonly plan: readonly Step[];
  readonly examples: readonly Example[];
}
