// Each table's counts: filtered, sorted, and a page at a time.

import { $, empty, h, pill } from "./dom.js";
import { count, number, toneOf, total } from "./words.js";

const PAGE = 20;

const trouble = (table) => (table.state === "blocked" ? 4 : 0) + (table.quarantined ? 2 : 0) + (total(table.lasting) ? 1 : 0);

// A phone leaves out the `wide` ones, and has their sum in the `narrow` one.
const COLUMNS = [
  { label: "Table", of: (table) => table.name, text: true },
  { label: "State", of: (table) => table.state, text: true, shown: "wide" },
  { label: "Changes", of: total, shown: "narrow" },
  { label: "Inserts", of: (table) => table.inserts, shown: "wide" },
  { label: "Updates", of: (table) => table.updates, shown: "wide" },
  { label: "Deletes", of: (table) => table.deletes, shown: "wide" },
  { label: "Catch-up\ncompensations", of: (table) => total(table.catch_up), shown: "wide", hint: "Compensations after a load or a pause, which are expected" },
  { label: "Lasting\ncompensations", of: (table) => total(table.lasting), shown: "wide", alarms: true, hint: "Later compensations, which mean a fault" },
  { label: "Quarantined", of: (table) => table.quarantined, shown: "wide", alarms: true },
  { label: "Conflicts", of: (table) => table.conflicts, shown: "wide", twoWay: true },
];

const collator = new Intl.Collator("en", { numeric: true });
let order = null;
let page = 0;

export function toFirstPage() {
  page = 0;
}

export function tablesPanel(view) {
  const wanted = $("filter").value.trim().toLowerCase();
  const matching = view.tables
    .filter((table) => table.name.toLowerCase().includes(wanted) && (!$("only-trouble").checked || trouble(table)))
    .sort((one, other) => compare(one, other) || collator.compare(one.name, other.name));
  if (matching.length === 0) return empty(view.tables.length > 0 ? "No table matches." : "No tables to show yet.");

  page = Math.min(page, Math.ceil(matching.length / PAGE) - 1);
  const columns = COLUMNS.filter((column) => !column.twoWay || view.detail.two_way);
  return [
    h("div.scroll", h("table.counts",
      h("thead", h("tr", columns.map((column) => heading(column, view)), h("th"))),
      h("tbody", matching.slice(page * PAGE, (page + 1) * PAGE).map((table) => row(table, columns, view))))),
    matching.length > PAGE && pager(matching.length, view),
  ];
}

/** Until a column is chosen, those that need attention come first. */
function compare(one, other) {
  if (!order) return trouble(other) - trouble(one);
  const { column, sign } = order;
  return sign * (column.text ? collator.compare(column.of(one), column.of(other)) : column.of(one) - column.of(other));
}

function heading(column, view) {
  const sign = order?.column === column ? order.sign : 0;
  const onclick = () => {
    order = { column, sign: -sign || (column.text ? 1 : -1) };
    toFirstPage();
    view.render();
  };
  return h(`th.${column.text ? "" : "figure"}.${column.shown ?? ""}`,
    { title: column.hint, "aria-sort": sign ? (sign > 0 ? "ascending" : "descending") : null },
    h("button", { onclick }, column.label));
}

function row(table, [, , ...figures], view) {
  const state = () => pill(toneOf(table.state), table.state);
  const alarms = figures.filter((column) => column.alarms && column.of(table) > 0);
  return h("tr",
    h("td.name", table.name,
      table.unfit_values > 0 && h("small.warn", `${count(table.unfit_values, "unfit value")} stored as NULL`),
      h("div.narrow", table.state !== "following" && state(),
        alarms.map((column) => pill("warn", `${number(column.of(table))} ${column.label.split("\n")[0].toLowerCase()}`)))),
    h("td.wide", state()),
    figures.map((column) => {
      const value = column.of(table);
      return h(`td.figure.${column.shown}.${value === 0 ? "zero" : column.alarms ? "warn" : ""}`, number(value));
    }),
    h("td.figure", table.state !== "dropped" && view.button("refresh", "Refresh", "quiet", table.name)));
}

function pager(all, view) {
  const turn = (label, by, disabled) => h("button", { disabled, onclick: () => { page += by; view.render(); } }, label);
  return h("div.tools.spread",
    h("small", `${number(page * PAGE + 1)}–${number(Math.min(all, (page + 1) * PAGE))} of ${number(all)}`),
    h("div.choices", turn("Previous", -1, page === 0), turn("Next", 1, (page + 1) * PAGE >= all)));
}
