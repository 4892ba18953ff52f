// What the studio's server tells its page. Types only, so that app/ may import it.
import type { CodeToolInfo } from "../code-tools/code-tool.js";
import type { LogEntry } from "../code-tools/stored/log.js";
import type { Diagnostic, PageDiagnostic, Severity } from "../parser/diagnostic.js";
import type {
  Arguments,
  Destination,
  PageScreen,
  ShownChanges,
  ShownListing,
  Subtotals,
  SubtotalsRequest,
  ToolForm,
  Trial,
} from "../screens/shapes.js";
import type { ToolKind } from "../tools/tool.js";

export type { CodeToolInfo, Diagnostic, PageDiagnostic, Severity };

export interface ToolEntry {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly path: string;
  /** Absent if the tool is not served. */
  readonly kind: ToolKind | undefined;
  readonly widget: boolean;
  /** What would get it served, if it is not. */
  readonly remedy: string | undefined;
}

export interface SkillEntry {
  readonly name: string;
  /** Of its SKILL.md. */
  readonly path: string;
  /** Its description, or why it is not served. */
  readonly about: string;
  /** Absent if it is not served. */
  readonly fileCount: number | undefined;
}

export interface Overview {
  readonly name: string;
  readonly pages: number;
  readonly toolCount: { readonly used: number; readonly limit: number };
  /** The titles of valid tools that are past the limit. */
  readonly leftOut: readonly string[];
  /** One for each `tools` folder that seems to hold ordinary notes. */
  readonly notices: readonly Diagnostic[];
  readonly tools: readonly ToolEntry[];
  readonly skills: readonly SkillEntry[];
}

export interface Source {
  readonly path: string;
  readonly text: string;
  /** The lines of its front matter and of each block. */
  readonly directives: readonly { readonly line: number; readonly endLine: number }[];
  readonly diagnostics: readonly PageDiagnostic[];
}

export interface ToolScreen {
  readonly entry: ToolEntry;
  /** Absent if the tool is not served. */
  readonly form: ToolForm | undefined;
  /** Values for the required inputs, from the page's first example. */
  readonly sample: Arguments;
}

export interface ViewScreen {
  readonly diagnostics: readonly Diagnostic[];
  /** Both are absent if the view has errors. */
  readonly trial: Trial | undefined;
  readonly toolPage: string | undefined;
}

/** An error that is in no page. */
export interface SetupErrorEntry {
  readonly message: string;
  /** The path of the code tool that it is about. */
  readonly codeTool?: string;
}

export interface ReportScreen {
  readonly summary: string;
  readonly counts: Readonly<Record<Severity, number>>;
  readonly errors: readonly SetupErrorEntry[];
  /** The first of them, errors first. */
  readonly diagnostics: readonly PageDiagnostic[];
}

export interface CodeToolsScreen {
  readonly isOn: boolean;
  readonly folders: readonly string[];
  readonly tools: readonly CodeToolInfo[];
}

/** Each request by name: what it takes, and what it answers. */
export interface Requests {
  overview: [Record<string, never>, Overview];
  tool: [{ path: string }, ToolScreen];
  source: [{ path: string }, Source];
  run: [{ tool: string; arguments: Arguments }, Trial];
  view: [{ view: string }, ViewScreen];
  report: [Record<string, never>, ReportScreen];
  search: [{ query: string }, ShownListing];
  page: [Destination, PageScreen];
  /** A listing where there is no git. */
  history: [{ path: string; cursor?: number }, ShownChanges | ShownListing];
  /** About a view in the answer to another request. */
  subtotals: [{ screen: keyof Requests; args: Arguments; request: SubtotalsRequest }, Subtotals];
  codeTools: [Record<string, never>, CodeToolsScreen];
  codeLogs: [{ id: string }, readonly LogEntry[]];
  codeSwitch: [{ id: string; enabled: boolean }, null];
  codeSettings: [{ id: string; settings: Record<string, string> }, null];
}

/** Each takes what the page sent, unchecked, and answers or throws a `RequestError`. */
export type Handlers = {
  readonly [Name in keyof Requests]: (given: Arguments) => Promise<Requests[Name][1]>;
};
