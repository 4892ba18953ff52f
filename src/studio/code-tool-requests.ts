import * as z from "zod";
import type { CodeToolHost } from "../code-tools/host.js";
import { checkArguments } from "../ops/arguments.js";
import { RequestError } from "../platform/errors.js";
import { labelOf } from "../screens/label.js";
import type { CodeToolInfo, Handlers } from "./shapes.js";

const tool = z.object({ id: z.string() });
const switching = tool.extend({ enabled: z.boolean() });
const configuring = tool.extend({ settings: z.record(z.string(), z.coerce.string()) });

function withLabels(info: CodeToolInfo): CodeToolInfo {
  const settings = info.settings.map((setting) => ({
    ...setting,
    label: setting.label ?? labelOf(setting.name),
  }));
  return { ...info, settings };
}

export function codeToolHandlers(
  host: CodeToolHost | undefined,
): Pick<Handlers, "codeTools" | "codeLogs" | "codeSwitch" | "codeSettings"> {
  const running = (): CodeToolHost => {
    if (!host) throw new RequestError("The studio was started without `--code-tools`.");
    return host;
  };
  return {
    codeTools: async () => ({
      isOn: host !== undefined,
      folders: host?.folders.map(({ path }) => path) ?? [],
      tools: ((await host?.listChecked()) ?? []).map(withLabels),
    }),
    codeLogs: (given) => running().logs(checkArguments(tool, given).id),
    async codeSwitch(given) {
      const { id, enabled } = checkArguments(switching, given);
      await running().setEnabled(id, enabled);
      return null;
    },
    async codeSettings(given) {
      const { id, settings } = checkArguments(configuring, given);
      await running().setSettings(id, settings);
      return null;
    },
  };
}
