import type { VNode } from "preact";
import type { Outcome, ShownStep } from "../../screens/shapes.js";
import { ChangesView } from "./changes.js";
import { ListingView } from "./listing.js";
import { Scope } from "./memory.js";
import { PageCard } from "./page.js";
import { ProseView } from "./prose.js";
import { Failure, Remark } from "./states.js";
import { View } from "./view.js";

function Step({ step }: { step: ShownStep }): VNode {
  switch (step.kind) {
    case "prose":
      return <ProseView prose={step} />;
    case "page":
      return <PageCard page={step} />;
    case "listing":
      return <ListingView listing={step} />;
    case "changes":
      return <ChangesView changes={step} />;
    case "note":
      return <Remark text={step.text} />;
    case "view":
      return <View view={step} />;
  }
}

export function refusedInputs(outcome: Outcome | undefined): readonly string[] {
  return outcome?.kind === "refused" ? outcome.inputs : [];
}

export function OutcomeView({ outcome }: { outcome: Outcome }): VNode {
  if (outcome.kind === "refused") return <Failure message={outcome.message} />;
  return (
    <div class="stack">
      {outcome.steps.map((step, index) => (
        <Scope name={index}>
          <Step step={step} />
        </Scope>
      ))}
    </div>
  );
}
