import type { VNode } from "preact";
import type { Outcome, ShownStep } from "../../mcp/widget/shapes.js";
import { ListingView } from "./listing.js";
import { PageCard } from "./page.js";
import { ProseView } from "./prose.js";
import { Failure } from "./states.js";
import { ViewCount } from "./view-count.js";
import { ViewRows } from "./view-rows.js";

function Step({ step }: { step: ShownStep }): VNode {
  switch (step.kind) {
    case "prose":
      return <ProseView prose={step} />;
    case "page":
      return <PageCard page={step} />;
    case "listing":
      return <ListingView listing={step} />;
    case "view":
      return (
        <>
          {step.style === "count" ? <ViewCount view={step} /> : <ViewRows view={step} />}
          {step.isCut && <p class="note">This view is too large to show whole. Narrow it to see the rest.</p>}
        </>
      );
  }
}

export function OutcomeView({ outcome }: { outcome: Outcome }): VNode {
  if (outcome.kind === "refused") return <Failure message={outcome.message} />;
  return (
    <div class="stack">
      {outcome.steps.map((step) => (
        <Step step={step} />
      ))}
    </div>
  );
}
