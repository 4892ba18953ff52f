import { sumBy } from "es-toolkit";
import { OPS } from "../ops/all-ops.js";
import { byPosition, type Diagnostic, diagnose, isError } from "../parser/diagnostic.js";
import { fill } from "../parser/template.js";
import { LIMITS } from "../platform/limits.js";
import { didYouMean } from "../platform/suggest.js";
import { formatNumber, quote } from "../platform/text.js";
import { bytesOf } from "../results/text/budget.js";
import { type Candidate, REMEDIES } from "./admit.js";
import { checkUse } from "./check-use.js";
import type { Step, Tool, Use } from "./tool.js";
import { namesFor } from "./tool-name.js";

/**
 * Gives each `use` its tool, from among the candidates that one caller sees. A tool whose `use` is wrong is not served,
 * but keeps its place among the admitted, so that no caller's view of one tool can let another in.
 */
export function linkTools(candidates: readonly Candidate[]): Candidate[] {
  const linker = new Linker(candidates);
  return candidates.map((candidate) => linker.link(candidate));
}

function usesIn(plan: readonly Step[]): Use[] {
  return plan.filter((step) => step.kind === "use");
}

class Linker {
  readonly #candidates: readonly Candidate[];
  readonly #admitted: ReadonlyMap<string, Candidate>;
  readonly #linked = new Map<Candidate, Candidate>();

  constructor(candidates: readonly Candidate[]) {
    this.#candidates = candidates;
    this.#admitted = new Map(
      candidates.filter(({ verdict }) => verdict.kind === "admitted").map((one) => [one.name, one]),
    );
  }

  link(candidate: Candidate): Candidate {
    if (usesIn(candidate.plan).length === 0) return candidate;
    const linked = this.#linked.get(candidate) ?? this.#withUses(candidate);
    this.#linked.set(candidate, linked);
    return linked;
  }

  #withUses(candidate: Candidate): Candidate {
    const { tool, verdict } = candidate;
    const found: Diagnostic[] = [];
    const plan = candidate.plan.map((step): Step => {
      const used = step.kind === "use" && this.#toolFor(step, candidate, found);
      if (!used) return step;
      found.push(...checkUse(step, used, candidate.inputs));
      return { ...step, tool: used };
    });
    found.push(...checkLimits(plan));
    const isSound = !found.some(isError);
    return {
      ...candidate,
      plan,
      tool: isSound ? tool && { ...tool, plan } : undefined,
      verdict: isSound || verdict.kind !== "admitted" ? verdict : { kind: "malformed" },
      diagnostics: [...candidate.diagnostics, ...found].sort(byPosition),
    };
  }

  #targetOf({ target }: Use): Candidate | undefined {
    return namesFor(target.text).flatMap((name) => this.#admitted.get(name) ?? [])[0];
  }

  #toolFor(use: Use, user: Candidate, found: Diagnostic[]): Tool | undefined {
    const target = this.#targetOf(use);
    const circle = target && this.#route(target, user, new Set());
    if (circle) {
      const names = [user, ...circle].map(({ name }) => `\`${name}\``).join(" → ");
      const message =
        target === user ? "A tool cannot use itself." : `These tools use each other in a circle: ${names}.`;
      found.push(diagnose("bad-use", use.target, message));
      return undefined;
    }
    const linked = target && this.link(target);
    if (!linked?.tool) found.push(this.#whyNotServed(use, linked));
    return linked?.tool;
  }

  /** A chain of `use` that leads from one tool to another, with both ends. */
  #route(from: Candidate, to: Candidate, seen: Set<Candidate>): Candidate[] | undefined {
    if (from === to) return [to];
    seen.add(from);
    for (const use of usesIn(from.plan)) {
      const next = this.#targetOf(use);
      const rest = next && !seen.has(next) && this.#route(next, to, seen);
      if (rest) return [from, ...rest];
    }
    return undefined;
  }

  #whyNotServed({ target }: Use, linked: Candidate | undefined): Diagnostic {
    const names = namesFor(target.text);
    const unserved = linked ?? this.#candidates.find(({ name }) => names.includes(name));
    if (unserved) {
      const message = `\`${unserved.name}\` (${quote(unserved.page.path)}) is not served. ${REMEDIES[unserved.verdict.kind]}`;
      return diagnose("bad-use", target, message);
    }
    const hint = OPS.some(({ name }) => name === target.text)
      ? `a built-in read is run with \`op: ${target.text}\``
      : (names.map((name) => didYouMean(name, this.#admitted.keys())).find(Boolean) ??
        "`use` runs only page tools, which cannot write or run code");
    return diagnose("bad-use", target, `There is no page tool ${quote(target.text)}.`, hint);
  }
}

/** The steps of a plan and of all the tools that it uses. Those are within the limits, so the list is short. */
function allSteps(plan: readonly Step[]): Step[] {
  return plan.flatMap((step) => (step.kind === "use" ? [step, ...allSteps(step.tool?.plan ?? [])] : step));
}

function depthOf(plan: readonly Step[]): number {
  return Math.max(0, ...usesIn(plan).map(({ tool }) => 1 + depthOf(tool?.plan ?? [])));
}

function checkLimits(plan: readonly Step[]): Diagnostic[] {
  const steps = allSteps(plan);
  const blocks = steps.filter(({ kind }) => kind !== "prose").length;
  const bytes = sumBy(steps, (step) => (step.kind === "prose" ? bytesOf(fill(step.template, new Map())) : 0));
  const withUsed = "With the tools that it uses, a tool";
  const message = [
    depthOf(plan) > LIMITS.toolDepth && `Tools use each other at most ${LIMITS.toolDepth} deep.`,
    blocks > LIMITS.toolBlocks &&
      `${withUsed} runs at most ${LIMITS.toolBlocks} blocks, and this one ${blocks}.`,
    bytes > LIMITS.instructionBytes &&
      `${withUsed} has at most ${formatNumber(LIMITS.instructionBytes)} bytes of instructions, and this one ${formatNumber(bytes)}.`,
  ].find(Boolean);
  const last = usesIn(plan).at(-1);
  return message && last ? [diagnose("too-large", last.target, message)] : [];
}
