import { App } from "@modelcontextprotocol/ext-apps";
import { render } from "preact";
import { messageOf } from "../components/use-answer.js";
import { followHost, textOf } from "./host.js";
import type { Call } from "./start.js";
import { Widget } from "./widget.js";

declare const BUILD_INFO: { readonly version: string };

/** How long the widget waits for the model's result before it asks for a run of its own. */
const RESULT_TIMEOUT_MILLISECONDS = 2_000;

const app = new App({ name: "pagetools", version: BUILD_INFO.version });
let call: Call = { tool: document.documentElement.dataset.tool ?? "" };

function update(change: Partial<Call>): void {
  call = { ...call, ...change };
  render(<Widget app={app} call={call} />, document.body);
}

app.addEventListener("toolinput", (input) => {
  update({ given: input.arguments ?? {} });
  setTimeout(() => update({ isLate: call.failure === undefined }), RESULT_TIMEOUT_MILLISECONDS);
});
app.addEventListener("toolresult", (result) => update({ text: textOf(result) }));
app.addEventListener("toolcancelled", () => update({ failure: "The call was cancelled." }));
app.addEventListener("hostcontextchanged", followHost);
app.onteardown = () => ({});

update({});
app.connect().then(
  () => followHost(app.getHostContext() ?? {}),
  (error) => update({ failure: messageOf(error) }),
);
