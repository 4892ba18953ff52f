import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { pathsIn } from "../product.js";
import { atLeast, atMost, row, UNITS } from "../rows.js";
import { connect, freeOrigin, startHttp, startIssuer, startNginx } from "../team.js";

export const title = "A team's load over HTTP";

const EDIT_MILLISECONDS = 200;
const NONE = { target: atMost(0), unit: UNITS.count };
const HALF = { text: "at least half", isMet: (ours, other) => ours * 2 >= other };
const perSecond = (rate) => `${UNITS.count(rate)} a second`;

/**
 * Has every client make call after call. Now and then one edits a page in each folder, and at once
 * searches for the new word and reads it. `halfway` runs once, in the middle.
 */
async function drive(clients, { pages, queries }, folders, seconds, halfway = () => undefined) {
  const tally = { calls: 0, errors: 0, edits: 0, stale: 0, firstError: undefined };
  const start = performance.now();
  let turn = 0;
  const pick = (items) => items[(turn * 7919) % items.length];
  const mix = [
    () => ["search_pages", { query: pick(queries).text }],
    () => ["read_page", { path: pick(pages).path }],
    () => ["search_pages", { query: pick(pages).title }],
    () => ["find_inbound_links", { path: pick(pages).path }],
    () => ["list_pages", { prefix: pick(pages).path.slice(0, 7), limit: 20 }],
  ];
  const ask = async (client, name, args) => {
    const { text } = await client.call(name, args);
    tally.calls++;
    return text;
  };
  const editAndCheck = async (client) => {
    const [{ path }, word] = [pick(pages), `zq${++tally.edits}x`];
    for (const folder of folders) appendFileSync(join(folder, path), `\nThe code is ${word}.\n`);
    if (!pathsIn(await ask(client, "search_pages", { query: word })).includes(path)) tally.stale++;
    if (!(await ask(client, "read_page", { path })).includes(word)) tally.stale++;
  };
  const work = async (client) => {
    for (let elapsed = 0; elapsed < seconds * 1_000; elapsed = performance.now() - start) {
      const isEditDue = elapsed > tally.edits * EDIT_MILLISECONDS;
      turn++;
      await (isEditDue ? editAndCheck(client) : ask(client, ...mix[turn % mix.length]())).catch((error) => {
        tally.errors++;
        tally.firstError ??= error.message;
      });
    }
  };
  setTimeout(() => halfway(tally), seconds * 500);
  await Promise.all(clients.map(work));
  return { ...tally, rate: tally.calls / ((performance.now() - start) / 1_000) };
}

export async function* measure(bench) {
  const [people, seconds] = [bench.size(50, 5), bench.size(30, 2)];
  bench.note(
    `${people} people, each with a token and the official client, call without pause for ${seconds} s on SciFact: two searches, a read, backlinks and a list, in turn. A page is edited every ${EDIT_MILLISECONDS} ms. The policy hides a folder from half of them. The clients share one process, on the servers' machine.`,
  );
  const { issuer, sign } = await startIssuer(bench);
  const policy = join(bench.newFolder(), "policy.json");
  writeFileSync(policy, JSON.stringify({ access: [{ path: "wiki/hr/", allow: ["group:team0"] }] }));
  const flags = ["--issuer", issuer, "--policy", policy];
  const signInAll = (url) =>
    Promise.all(
      range(people).map(async (person) =>
        connect(bench, url, await sign({ aud: url, sub: `person${person}`, groups: [`team${person % 2}`] })),
      ),
    );
  const newBrain = () => {
    const brain = bench.scifactBrain();
    mkdirSync(join(brain.folder, "wiki/hr"));
    writeFileSync(join(brain.folder, "wiki/hr/pay.md"), "# Pay\n");
    return brain;
  };
  function* faultsOf({ errors, stale, firstError }, where) {
    if (firstError) bench.note(`The first error ${where}: ${firstError}`);
    yield row(`Errors ${where}`, errors, NONE);
    yield row(`Stale answers ${where}`, stale, NONE);
  }

  const alone = newBrain();
  const { launch, search } = bench.product(alone.folder);
  const stdio = await bench.start(launch);
  await search(stdio, alone.queries[0].text);
  const baseline = await drive([stdio], alone, [alone.folder], seconds);
  if (baseline.errors + baseline.stale > 0) throw new Error(`On stdio: ${JSON.stringify(baseline)}`);
  await stdio.close();

  const shared = newBrain();
  const server = await startHttp(bench, shared.folder, flags);
  const clients = await signInAll(server.url);
  const load = await drive(clients, shared, [shared.folder], seconds);
  await Promise.all(clients.map((client) => client.close()));
  await server.stop("SIGTERM");
  const versus = ["one client on stdio", baseline.rate];
  yield row(`Calls by ${people} signed-in clients`, load.rate, { versus, target: HALF, unit: perSecond });
  yield* faultsOf(load, "under that load");

  const copies = [newBrain(), newBrain()];
  const folders = copies.map(({ folder }) => folder);
  const origin = await freeOrigin();
  const replicaFlags = [...flags, "--stateless", "--public-url", origin];
  const replicas = await Promise.all(folders.map((folder) => startHttp(bench, folder, replicaFlags)));
  await startNginx(bench, origin, replicas);
  let callsBefore;
  const failover = await drive(await signInAll(`${origin}/mcp`), copies[0], folders, seconds, ({ calls }) => {
    callsBefore = calls;
    replicas[0].stop("SIGKILL");
  });
  yield row("Calls answered behind nginx after one of two replicas is killed", failover.calls - callsBefore, {
    target: atLeast(people),
    unit: UNITS.count,
  });
  yield* faultsOf(failover, "with the replicas");
}
