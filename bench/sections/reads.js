import { equal, match, ok } from "node:assert";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { PROJECT_SIZE, STATUSES } from "../brains/generated.js";
import { pathsIn } from "../product.js";
import { NO_SLOWER, row, timesFaster, UNITS } from "../rows.js";
import { medianTime, spread } from "../timing.js";

export const title = "Reads and edits on a generated brain";

export async function* measure(bench) {
  const { folder, pages, projects, queries } = bench.generatedBrain();
  const calls = bench.size(200, 10);
  const turns = range(calls);
  const sample = spread(pages, calls);
  bench.note(`${UNITS.count(pages.length)} pages and two tools; medians of ${calls} calls.`);

  const words = queries.slice(0, bench.size(50, 5)).map((query) => query.split(" ")[0]);
  const versus = ["rg -il", await (await bench.peer("rg"))?.medianTime(folder, words)];
  const fiveTimesFaster = { versus, target: timesFaster(5) };
  const { launch, search } = bench.product(folder);
  const server = await bench.start(launch);
  await search(server, queries.at(-1));

  const read = async ({ path, title }) => ok((await server.call("read_page", { path })).text.includes(title));
  yield row("read_page", await medianTime(sample, read), fiveTimesFaster);

  const findLinks = ({ path }) => server.call("find_inbound_links", { path });
  yield row("find_inbound_links", await medianTime(sample, findLinks), fiveTimesFaster);

  const viewProject = async (turn) => {
    const { text } = await server.call("tool_project_table", { project: projects[turn % projects.length] });
    equal(pathsIn(text).length, PROJECT_SIZE);
  };
  yield row(`A ${PROJECT_SIZE}-page view`, await medianTime(turns, viewProject), fiveTimesFaster);

  const viewAll = async (turn) => {
    const { text } = await server.call("tool_by_owner", { status: STATUSES[turn % STATUSES.length] });
    match(text, /^### /m);
  };
  yield row("A filtered, grouped view of all pages", await medianTime(turns, viewAll), {
    versus,
    target: NO_SLOWER,
  });

  yield row("search_pages", await medianTime(turns, (turn) => search(server, queries[turn])), { versus });

  const editAndSearch = async (turn) => {
    const { path } = sample[turn];
    appendFileSync(join(folder, path), `\nThe code is zq${turn}x.\n`);
    equal((await search(server, `zq${turn}x`))[0], path);
  };
  yield row("An edit, then a search that sees it", await medianTime(turns, editAndSearch), {
    versus,
    target: NO_SLOWER,
  });

  const editAndFindLinks = async (turn) => {
    const [source, target] = [sample[turn], pages.at(-1 - turn)];
    appendFileSync(join(folder, source.path), `\nSee [[${target.name}]].\n`);
    ok(pathsIn((await findLinks(target)).text).includes(source.path));
  };
  yield row("An edit, then the backlink that it adds", await medianTime(turns, editAndFindLinks), { versus });
}
