import type { Result } from "../result.js";
import { renderChanges } from "./changes.js";
import { renderListing } from "./listing.js";
import { renderPage, renderPages } from "./page.js";
import { renderView } from "./view.js";

/**
 * The model's text for a result, within `bytes`. `resume` says which call takes the cursor of one that is cut. A view
 * in a tool has none.
 */
export function renderResult(result: Result, bytes: number, resume?: string): string {
  switch (result.kind) {
    case "listing":
      return renderListing(result, bytes, resume ?? "");
    case "changes":
      return renderChanges(result, bytes, resume ?? "");
    case "page":
      return renderPage(result, bytes, resume ?? "");
    case "pages":
      return renderPages(result, bytes);
    case "view":
      return renderView(result, bytes, resume);
  }
}
