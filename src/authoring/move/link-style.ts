import type { Layout } from "../../brain/layout.js";
import type { LinkSource } from "../../brain/links/link-graph.js";
import { folderServing, HTML_EXTENSION, SITE_ALIAS, siteRootsOf } from "../../brain/links/site-addresses.js";
import { logseqName } from "../../parser/dialects/logseq.js";
import type { LinkTarget } from "../../parser/links.js";
import {
  childPath,
  folderOf,
  isFolderNote,
  isRelative,
  isWithin,
  withoutExtension,
} from "../../platform/paths.js";
import { nameKey } from "../../platform/text.js";

/** One way to write the path `to` in the page at `from`, if it can be written that way. */
type Style = (to: string, from: string) => string | undefined;

/** How much of a page's path is named. */
type Form = (path: string) => string;

const withExtension: Form = (path) => path;

/** Nothing if the link names its page in a way that has nothing to do with the path, as an alias does. */
export function styleOf(
  link: LinkTarget,
  from: Pick<LinkSource, "path" | "dialect">,
  to: string,
  layout: Layout,
): Style | undefined {
  const styles = stylesFor(link, from, layout);
  const loosely = (text: string): string => text.split("/").map(nameKey).join("/");
  const typed = link.target.replace(/(?<=.)\/$/, "");
  const style =
    styles.find((one) => one(to, from.path) === typed) ??
    styles.find((one) => loosely(one(to, from.path) ?? "") === loosely(typed));
  if (!style || typed === link.target) return style;
  return (path, origin) => style(path, origin)?.replace(/(?<!\.md|\.markdown|\.mdx|\/)$/i, "/");
}

/** What to try where a link's own style would not lead to its page, the plainest first. */
export function plainStyles({ kind }: LinkTarget): Style[] {
  if (kind === "path") return [relative(false), relative(true)];
  if (kind === "file") return [fromRoot("", "")];
  return [withoutExtension, withExtension].flatMap((form) =>
    [lastSegments(1), fromRoot("", ""), fromRoot("", "/")].map((start) => combined(form, start)),
  );
}

/** In the order in which a link of this kind is read. */
function stylesFor(
  { kind, target }: LinkTarget,
  { dialect, path: page }: Pick<LinkSource, "path" | "dialect">,
  { contentRoots }: Layout,
): Style[] {
  const roots = (slash: string): Style[] => ["", ...contentRoots].map((root) => fromRoot(root, slash));
  const ending = lastSegments(target.replace(/\/$/, "").split("/").length);
  const startsFor = (): Style[] => {
    if (isRelative(target)) {
      const fromPage = relative(target.startsWith("./") || kind === "wiki");
      return kind === "path" ? [fromPage, fromAddress(fromPage)] : [fromPage];
    }
    if (kind === "file") return [...roots(""), ...siteRootsOf(page).map((root) => fromRoot(root, ""))];
    if (target.startsWith("/"))
      return [...roots("/"), ...siteRootsOf(page).map((root) => fromRoot(root, "/"))];
    if (target.startsWith(SITE_ALIAS)) return [fromRoot("", SITE_ALIAS)];
    if (kind === "path") return [relative(false), ...roots(""), fromAddress(relative(false)), ending];
    return target.includes("/") ? [...roots(""), relative(false), ending] : [ending];
  };
  const asFile = kind === "wiki" ? withoutExtension : withExtension;
  const asFolder: Form = (path) => (isFolderNote(path) ? folderOf(path) : asFile(path));
  const asAddress: Form = (path) => (isFolderNote(path) ? folderOf(path) : withoutExtension(path));
  const asHtml: Form = (path) => withoutExtension(path) + (HTML_EXTENSION.exec(target)?.[0] ?? "");
  const forms = target.endsWith("/")
    ? [asFolder, asAddress]
    : [withExtension, withoutExtension, asFolder, asHtml];
  const styles = startsFor().flatMap((start) => forms.map((form) => combined(form, start)));
  const inLogseq: Style = (to, from) => logseqName(lastSegments(1)(withoutExtension(to), from) ?? "");
  return dialect === "logseq" && kind === "wiki" ? [inLogseq, ...styles] : styles;
}

function combined(form: Form, start: Style): Style {
  return (to, from) => start(form(to), from);
}

function relative(startsWithDot: boolean): Style {
  return (to, from) => {
    const [here = [], there = []] = [folderOf(from), to].map((path) => path.split("/").filter(Boolean));
    let shared = 0;
    while (shared < here.length && here[shared] === there[shared]) shared++;
    const route = [...here.slice(shared).fill(".."), ...there.slice(shared)].join("/") || ".";
    return startsWithDot && !isRelative(route) ? `./${route}` : route;
  };
}

function fromAddress(style: Style): Style {
  return (to, from) => style(to, childPath(folderServing(from), "index.html"));
}

function fromRoot(root: string, slash: string): Style {
  return (to) => (isWithin(root, to) && slash + to.slice(root.length).replace(/^\//, "")) || undefined;
}

function lastSegments(count: number): Style {
  return (to) => to.split("/").slice(-count).join("/") || undefined;
}
