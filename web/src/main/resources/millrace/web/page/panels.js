// The tabs under the plots.

import { empty, h, pill } from "./dom.js";
import { tablesPanel } from "./tables.js";
import { count, number, sentence, time, toneOf, total } from "./words.js";

const MOST_ITEMS = 100;
const MOST_KEYS = 10;

/** A tab's `listing` is what the API is asked for while it is open. */
export const TABS = [
  { name: "Tables", panel: tablesPanel, badge: (view) => view.tables.length },
  { name: "Compensation", panel: compensation, badge: (view) => view.detail.compensating_tables, alarms: true },
  { name: "Quarantine", panel: quarantine, badge: (view) => view.detail.quarantined, alarms: true, listing: "errors" },
  { name: "Conflicts", panel: conflicts, badge: (view) => view.detail.status.conflicts, listing: "conflicts", twoWay: true },
  { name: "Comparison", panel: comparison },
  { name: "Activity", panel: activity },
];

const intro = (text, ...buttons) => h("div.tools.spread", h("p", text), h("div.choices", buttons));

const item = (head, aside, ...body) => h("li", h("div.spread", h("div.first", head), h("small", aside)), body);

function items(all, draw, known = all.length) {
  const shown = all.slice(0, MOST_ITEMS);
  return [
    h("ul.items", shown.map(draw)),
    known > shown.length && empty(`${number(shown.length)} of ${number(known)} are shown. The command lists more.`),
  ];
}

function compensation(view) {
  const diagnosis = view.results.diagnose?.result;
  const verdicts = new Map(diagnosis?.tables.map((verdict) => [verdict.name, verdict]));
  const tables = view.tables
    .filter((table) => total(table.compensated) > 0 || verdicts.has(table.name))
    .sort((one, other) => total(other.lasting) - total(one.lasting));
  return [
    intro(
      "A compensation mends a change that did not fit the copy. After catch-up it means a fault. " +
        (diagnosis ? `Diagnosed at ${time(view.results.diagnose.ended)}.` : "A diagnosis reads these tables at both ends."),
      view.button("diagnose", "Diagnose")),
    diagnosis?.problems.map((problem) => h("p.notice.bad", `This would stop a run: ${problem}`)),
    tables.length === 0 ? empty("No table has needed compensation.") : items(tables, (table) => compensated(table, verdicts.get(table.name))),
  ];
}

function compensated(table, verdict) {
  const seen = table.lasting.last_seen ?? table.catch_up.last_seen;
  const tally = (kind) => [count(kind.inserts, "insert"), count(kind.updates, "update"), count(kind.deletes, "delete")].join(", ");
  return item(
    [h("strong", table.name), verdict && pill(["none", "catching_up"].includes(verdict.cause) ? "plain" : "warn", verdict.headline)],
    seen && `last seen ${time(seen)}`,
    h("dl",
      h("dt", "Lasting"), h("dd", tally(table.lasting)),
      h("dt", "Catch-up"), h("dd", tally(table.catch_up)),
      verdict && [
        h("dt", "Why"), h("dd", verdict.reason),
        verdict.other_writers.length > 0 && [h("dt", "Writers"), h("dd", verdict.other_writers.join("\n"))],
        h("dt", "Remedy"), h("dd", withCode(`${sentence(verdict.remedy)}.`)),
      ]));
}

const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? h("code", part) : part));

function quarantine(view) {
  const listed = view.listings.errors;
  if (view.detail.quarantined === 0) return empty("The quarantine is empty.");
  if (!listed?.changes) return empty(listed?.error ?? "Reading…");
  return [
    intro("The target refused these changes, the oldest first. Mend the causes, and then retry.", view.button("retry", "Retry")),
    items(listed.changes, (each) => item([h("strong", each.table), h("code", each.change)], time(each.time), h("p", each.cause)), listed.count),
  ];
}

function conflicts(view) {
  const listed = view.listings.conflicts;
  if (!listed?.conflicts) return empty(listed?.error ?? "Reading…");
  if (listed.count === 0) return empty("There have been no conflicts.");
  const side = (name, row) => [h("dt", name), h("dd", row ? h("code", row) : "deleted")];
  const spell = (row) => row && Object.entries(row).map(([column, value]) => `${column}: ${JSON.stringify(value)}`).join(", ");
  const newestFirst = listed.conflicts.toSorted((one, other) => new Date(other.settled) - new Date(one.settled));
  return items(newestFirst, (each) => item(
    [h("strong", each.table), h("code", each.key), pill("busy", `${each.winner} won`)],
    `${each.late ? "late " : ""}${each.kind} · ${each.rule} · ${time(each.settled)}`,
    h("dl", side("Source", spell(each.source)), side("Target", spell(each.target)))), listed.count);
}

function comparison(view) {
  const running = view.detail.actions.find((each) => ["verify", "repair"].includes(each.action) && !each.ended);
  if (running) return empty(`Comparing since ${time(running.started)}. ${running.log.split("\n").at(-1)}`);
  if (!view.comparison) return intro("A comparison reads every row at both ends, while both change.", view.button("verify", "Verify"));
  const { tables } = view.comparison.result;
  const others = tables.filter((table) => table.state !== "equal");
  const rows = tables.reduce((sum, table) => sum + (table.rows ?? 0), 0);
  return [
    intro(
      `Compared ${count(rows, "row")} at ${time(view.comparison.ended)}. ${number(tables.length - others.length)} of ${count(tables.length, "table")} equal.`,
      others.some((table) => table.state === "differs") && view.button("repair", "Repair", "primary")),
    items(others, compared),
  ];
}

function compared(table) {
  const kinds = Object.entries(table).filter(([, keys]) => Array.isArray(keys) && keys.length > 0);
  return item(
    [h("strong", table.name), pill(toneOf(table.state), table.state.replace("_", " "))],
    table.rows != null && `${count(table.rows, "row")} at the source, ${number(table.target_rows)} at the target`,
    table.cause && h("p", sentence(table.cause)),
    h("dl", kinds.map(([kind, keys]) => [
      h("dt", `${table.complete ? "" : "≥ "}${number(keys.length)} ${kind}`),
      h("dd", h("code", keys.slice(0, MOST_KEYS).join("  ")), keys.length > MOST_KEYS && " and more"),
    ])));
}

function activity({ detail }) {
  const done = detail.actions.map((each) => ({
    time: each.ended ?? each.started,
    level: each.exit_status ? "warning" : "info",
    message: `${sentence(each.action)} from the console ${each.ended ? (each.exit_status ? "has found a problem" : "is done") : "is under way"}.`,
  }));
  const lines = [...done, ...detail.news].sort((one, other) => new Date(other.time) - new Date(one.time));
  return lines.length === 0
    ? empty("Nothing has happened yet.")
    : h("dl.log", lines.map((line) => [h("dt", time(line.time)), h(`dd.${line.level === "warning" ? "warn" : ""}`, line.message)]));
}
