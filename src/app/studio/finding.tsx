import { CircleAlert, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { Diagnostic } from "../../studio/shapes.js";
import { Message } from "../components/states.js";

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

interface FindingProps {
  /** An error that is in no page has no code. */
  diagnostic: Pick<Diagnostic, "severity" | "message" | "hint"> & { readonly code?: string };
  /** Says where it is. */
  children?: ComponentChildren;
}

export function Finding({ diagnostic, children }: FindingProps): VNode {
  const { severity, code, message, hint } = diagnostic;
  const Icon = ICONS[severity];
  return (
    <div class="finding">
      <Icon class={`mark ${severity}`} role="img" aria-label={severity} />
      <div>
        <p>
          <Message text={message} />
        </p>
        {hint && (
          <p class="quiet">
            Hint: <Message text={hint} />
          </p>
        )}
        <p class="badges">
          {children}
          {code && <span class="path">{code}</span>}
        </p>
      </div>
    </div>
  );
}
