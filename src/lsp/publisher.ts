import { debounce } from "es-toolkit";
import type { Connection } from "vscode-languageserver/node";
import type { Diagnostic } from "../parser/diagnostic.js";
import { RequestError, type Warn } from "../platform/errors.js";
import { checkExamples, checkText, toLspDiagnostic } from "./diagnostics.js";
import type { Workspace } from "./workspace.js";

const PAUSE_MILLISECONDS = 250;

/** What is known of one document's diagnostics. */
interface Checks {
  /** Counts the checks started, so that a slow one's result is dropped if a later one has started. */
  begun: number;
  failedExamples: readonly Diagnostic[];
  published?: string;
}

/**
 * Keeps the diagnostics of the open documents current. A keystroke checks its own page's text at once.
 * The examples, which can read the whole brain, and the other documents wait for a pause.
 */
export class Publisher {
  readonly #workspace: Workspace;
  readonly #connection: Connection;
  readonly #warn: Warn;
  readonly #checks = new Map<string, Checks>();
  readonly #checkAllAfterPause = debounce(() => void this.#checkAll(), PAUSE_MILLISECONDS);
  #round = 0;
  #lastWarning: string | undefined;

  constructor(workspace: Workspace, connection: Connection, warn: Warn) {
    this.#workspace = workspace;
    this.#connection = connection;
    this.#warn = warn;
    workspace.brain.onChange(() => this.#startOver());
  }

  opened(uri: string): void {
    this.#checks.set(uri, { begun: 0, failedExamples: [] });
    void this.#check(uri, "with examples");
    this.#startOver();
  }

  changed(uri: string): void {
    void this.#check(uri, "text only");
    this.#startOver();
  }

  closed(uri: string): void {
    if (this.#checks.get(uri)?.published) void this.#connection.sendDiagnostics({ uri, diagnostics: [] });
    this.#checks.delete(uri);
    this.#startOver();
  }

  stop(): void {
    this.#checks.clear();
    this.#checkAllAfterPause.cancel();
  }

  #startOver(): void {
    this.#round++;
    this.#checkAllAfterPause();
  }

  async #checkAll(): Promise<void> {
    const round = this.#round;
    for (const uri of this.#workspace.uris)
      if (round === this.#round) await this.#check(uri, "with examples");
  }

  async #check(uri: string, extent: "text only" | "with examples"): Promise<void> {
    const checks = this.#checks.get(uri);
    const version = this.#workspace.document(uri)?.version;
    if (!checks || version === undefined) return;
    const number = ++checks.begun;
    const isLatest = (): boolean => this.#checks.get(uri) === checks && checks.begun === number;
    try {
      const open = await this.#workspace.open(uri);
      if (!isLatest() || (!open && !checks.published)) return;
      const inText = open ? await checkText(open) : [];
      const runsExamples = extent === "with examples" && isLatest();
      const failedExamples = runsExamples ? (open ? await checkExamples(open) : []) : checks.failedExamples;
      if (!isLatest()) return;
      const params = { uri, version, diagnostics: [...inText, ...failedExamples].map(toLspDiagnostic) };
      const published = JSON.stringify(params);
      if (published !== checks.published) void this.#connection.sendDiagnostics(params);
      Object.assign(checks, { failedExamples, published });
    } catch (error) {
      if (isLatest()) this.#report(error);
    }
  }

  /** The next keystroke would most likely fail in the same way, so a repeated warning is not shown. */
  #report(error: unknown): void {
    const message = `The page could not be checked. ${error instanceof RequestError ? error.forPeople : error}`;
    if (message === this.#lastWarning) return;
    this.#lastWarning = message;
    this.#warn(message);
    if (error instanceof Error) this.#connection.console.error(String(error.stack));
  }
}
