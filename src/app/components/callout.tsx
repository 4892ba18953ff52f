import {
  Bug,
  Check,
  ChevronDown,
  CircleHelp,
  ClipboardList,
  Flame,
  Info,
  List,
  type LucideIcon,
  Pencil,
  Quote,
  TriangleAlert,
  X,
  Zap,
} from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { Callout } from "../../screens/shapes.js";
import { Details } from "./details.js";

/** Obsidian's types, with GitHub's among them. Any other is drawn as a note. */
const LOOKS: readonly (readonly [types: string, Icon: LucideIcon, tone: string])[] = [
  ["abstract summary tldr", ClipboardList, "accent"],
  ["info todo", Info, "accent"],
  ["tip hint important", Flame, "good"],
  ["success check done", Check, "good"],
  ["question help faq", CircleHelp, "warning"],
  ["warning caution attention", TriangleAlert, "warning"],
  ["failure fail missing", X, "error"],
  ["danger error", Zap, "error"],
  ["bug", Bug, "error"],
  ["example", List, "accent"],
  ["quote cite", Quote, "plain"],
];

interface CalloutProps {
  callout: Callout;
  /** Its place among the folds of its text. */
  index: number;
  title: ComponentChildren;
  children: ComponentChildren;
}

export function CalloutBox({ callout: { type, fold, line }, index, title, children }: CalloutProps): VNode {
  const [, Icon = Pencil, tone = "accent"] = LOOKS.find(([types]) => types.split(" ").includes(type)) ?? [];
  const Title = fold ? "summary" : "div";
  const head = (
    <Title class="callout-title">
      <Icon />
      <span>{title}</span>
      {fold && <ChevronDown />}
    </Title>
  );
  return fold ? (
    <Details name={index} startsOpen={fold === "open"} class={`callout ${tone}`} line={line}>
      {head}
      {children}
    </Details>
  ) : (
    <div class={`callout ${tone}`} data-line={line}>
      {head}
      {children}
    </div>
  );
}
