// Asks the API every second while the page is in sight, and shows what it says.

import { WHILE_BUSY, start } from "./actions.js";
import { askForToken, call, takeTokenFromLink } from "./api.js";
import { $, h, pill, show } from "./dom.js";
import * as overview from "./overview.js";
import { TABS } from "./panels.js";
import { plot } from "./plot.js";
import { toFirstPage } from "./tables.js";
import { topology } from "./topology.js";
import { compact, count, duration, judge, number, sentence, time } from "./words.js";

const EVERY_MILLIS = 1000;
const LISTING_EVERY_MILLIS = 10_000;
const TABLES_A_SECOND = 400;
const WORST_FIRST = ["bad", "warn", "busy", "good"];
const TAB_OF_ACTION = { verify: "Comparison", repair: "Comparison" };

const plotLag = plot($("lag-plot"), { colour: "--accent", spell: duration, least: 0.1 });
const plotRate = plot($("rate-plot"), { colour: "--second", spell: compact, least: 10 });

let fleet = null;
let heard = null;
let tab = TABS[0];
let chosen = null;
let wake = () => {};

/** All that is known of one replication. An answer that comes after another is chosen goes to an object that nothing shows. */
function choose(id) {
  chosen = { id, detail: null, results: {}, listings: {}, listed: {}, refusal: null, dismissed: new Set() };
  history.replaceState(null, "", `#${id}`);
  toFirstPage();
  wake();
}

/** A long topology, as on a phone, has what is chosen out of sight. */
function turnTo(id) {
  choose(id);
  if ($("tiles").getBoundingClientRect().bottom > innerHeight) document.querySelector(".heading").scrollIntoView({ behavior: "smooth" });
}

async function fetchAll() {
  const listed = await call("");
  if (!listed.replications.some((each) => each.id === chosen?.id)) {
    choose((listed.replications.find((each) => `#${each.id}` === location.hash) ?? listed.replications[0]).id);
  }
  const subject = chosen;
  const detail = await call(`/${subject.id}`);
  for (const { action, ended } of detail.actions) {
    if (ended && subject.results[action]?.ended !== ended) subject.results[action] = await call(`/${subject.id}/${action}`);
  }
  subject.detail = detail;
  fleet = { ...listed, replications: listed.replications.map((each) => (each.id === detail.id ? detail : each)) };
  if (tab.twoWay && !detail.two_way) tab = TABS[0];
  if (tab.listing) fetchListing(subject, tab);
}

/** Only when its count has changed, or after a while. */
async function fetchListing(subject, { listing, badge }) {
  const size = badge(subject);
  const last = subject.listed[listing];
  if (last && last.size === size && Date.now() - last.at < LISTING_EVERY_MILLIS) return;
  subject.listed[listing] = { size, at: Date.now() };
  subject.listings[listing] = await call(`/${subject.id}/${listing}`).catch((failure) => ({ error: failure.message }));
  render();
}

async function act(action, table) {
  const subject = chosen;
  try {
    if (await start(subject.detail, action, table, fleet.may_act)) {
      subject.refusal = null;
      tab = TABS.find((each) => each.name === TAB_OF_ACTION[action]) ?? tab;
    }
  } catch (failure) {
    subject.refusal = failure.message;
  }
  wake();
}

/** What the parts of the page draw from. */
function viewOf(subject) {
  const { detail, results } = subject;
  const isBusy = (action) => detail.actions.some((each) => each.action === action && !each.ended);
  const conflicts = new Map(Object.entries(detail.status.conflicts_by_table ?? {}));
  return {
    ...subject,
    render,
    isBusy,
    tables: (detail.status.tables ?? []).map((table) => ({ ...table, conflicts: conflicts.get(table.name) ?? 0 })),
    comparison: [results.verify, results.repair].filter((each) => each?.result).sort((one, other) => new Date(other.ended) - new Date(one.ended))[0],
    button: (action, label, style = "", table = null) => detail.takes_actions &&
      h(`button.${style}`, { disabled: isBusy(action), onclick: () => act(action, table) }, isBusy(action) && table == null ? WHILE_BUSY[action] : label),
    dismiss(key) {
      subject.dismissed.add(key);
      subject.refusal = null;
      render();
    },
  };
}

function render() {
  if (!chosen?.detail) return;
  const view = viewOf(chosen);
  const { load, history } = view.detail;
  document.querySelector("main").hidden = false;
  show($("topology"), topology(fleet.replications, chosen.id, turnTo));
  show($("title"), overview.title(view, fleet.replications));
  show($("actions"), overview.actions(view));
  show($("notices"), overview.notices(view));
  $("load").hidden = !load;
  show($("load"), load && overview.load(load));
  show($("tiles"), overview.tiles(view));
  plotLag(history.epoch_millis, history.lag_seconds);
  plotRate(history.epoch_millis, history.changes_per_second);
  show($("tabs"), TABS.filter((each) => !each.twoWay || view.detail.two_way).map((each) => tabButton(each, view)));
  $("table-tools").hidden = tab !== TABS[0];
  show($("panel"), tab.panel(view));
}

function tabButton(each, view) {
  const badge = each.badge?.(view);
  const onclick = () => {
    tab = each;
    if (each.listing) fetchListing(chosen, each);
    render();
  };
  return h("button", { role: "tab", "aria-selected": String(each === tab), onclick },
    each.name, badge > 0 && h(`span.badge.${each.alarms ? "warn" : ""}`, number(badge)));
}

function verdictOn(replications) {
  const verdicts = replications.map(judge);
  const tone = WORST_FIRST.find((each) => verdicts.some(([its]) => its === each));
  const worst = verdicts.filter(([its]) => its === tone);
  if (tone === "good") return [tone, replications.length === 1 ? "All is well" : `All ${replications.length} are well`];
  if (replications.length === 1) return [tone, sentence(worst[0][1])];
  return [tone, `${worst.length} of ${count(replications.length, "replication")} ${tone === "busy" ? "loading" : "to look at"}`];
}

function announce([tone, words]) {
  show($("verdict"), pill(tone, words));
  document.title = `${words} · Millrace`;
}

/** Figures that are no longer current are dimmed, so that nobody takes them for good news. */
function showFailure(failure) {
  const locked = failure.status === 401;
  announce(locked ? ["plain", "Locked"] : ["bad", "No answer"]);
  show($("outage"), locked
    ? "Reading at this address needs the token."
    : failure.status ? sentence(failure.message) : `Millrace does not answer, and may have stopped.${heard ? ` These figures are from ${time(heard)}.` : ""}`);
  $("unlock").hidden = !locked;
}

async function poll() {
  const failure = await fetchAll().then(() => null, (thrown) => thrown);
  $("outage").hidden = !failure;
  document.body.classList.toggle("stale", Boolean(failure));
  if (failure) return showFailure(failure);
  heard = Date.now();
  $("unlock").hidden = fleet.may_act;
  announce(verdictOn(fleet.replications));
  render();
}

takeTokenFromLink();
addEventListener("hashchange", takeTokenFromLink);
document.addEventListener("visibilitychange", () => wake());
$("unlock").onclick = () => askForToken().then(() => wake());
$("filter").oninput = $("only-trouble").oninput = () => {
  toFirstPage();
  render();
};

while (true) {
  // To be woken while a poll is under way brings the next one at once.
  const woken = new Promise((resolve) => { wake = resolve; });
  if (!document.hidden) await poll().catch(reportError);
  const tables = chosen?.detail?.status.tables?.length ?? 0;
  await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, EVERY_MILLIS * Math.max(1, tables / TABLES_A_SECOND)))]);
}
