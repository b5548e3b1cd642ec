// The chosen replication at a glance: its buttons, what is wrong, its load and its figures.

import { h, pill } from "./dom.js";
import { UNKNOWN, bytes, count, duration, isBehind, number, sentence, time, toneOf, total } from "./words.js";

export function title({ detail }, all) {
  const sharesName = all.some((other) => other.id !== detail.id && other.name === detail.name);
  return [
    h("h2", detail.name),
    sharesName && h("span", `into ${detail.target.split(/[/:]/).at(-1)}`),
    pill(toneOf(detail.state), detail.state),
    detail.status.position && h("small", { title: detail.status.position }, "at ", h("code", detail.status.position)),
  ];
}

export function actions(view) {
  return view.detail.state === "paused"
    ? [view.button("resume", "Resume", "primary"), view.button("verify", "Verify"), view.button("refresh", "Refresh all")]
    : [view.button("pause", "Pause"), view.button("verify", "Verify"), view.button("refresh", "Refresh all")];
}

/** A comparison that found differences is no failure of the action: its own tab shows it. */
export function notices({ detail, results, refusal, dismissed, dismiss }) {
  const failures = detail.actions.filter((action) =>
    action.exit_status && results[action.action]?.ended === action.ended && !results[action.action].result && !dismissed.has(action.ended));
  const closer = (key) => h("button.quiet", { onclick: () => dismiss(key) }, "Dismiss");
  return [
    detail.error && h("p.notice.bad", sentence(detail.error)),
    detail.blocked_tables > 0 &&
      h("p.notice.warn", `${count(detail.blocked_tables, "table")} cannot be replicated at present. “millrace check” says why.`),
    refusal && h("p.notice.bad", h("span", sentence(refusal)), closer(null)),
    failures.map((action) => h("p.notice.bad", h("span", `${sentence(action.action)} failed.\n${action.log}`), closer(action.ended))),
  ];
}

export function load({ rows, estimated_rows, seconds_left }) {
  return [
    h("div.spread",
      h("strong", `Loading: ${number(rows)} of about ${count(estimated_rows, "row")}`),
      h("span", seconds_left == null ? "time left not known" : `about ${duration(seconds_left)} left`)),
    h("progress", { max: Math.max(1, estimated_rows), value: seconds_left == null ? null : rows, "aria-label": "Load" }),
  ];
}

export function tiles(view) {
  const { detail, tables } = view;
  const back = detail.status.way_back;
  const applied = tables.reduce((sum, table) => sum + total(table), 0);
  return [
    tile("Lag", duration(detail.lag_seconds), back ? `${duration(back.lag_seconds)} on the way back` : "behind the source", isBehind(detail) && "warn"),
    tile("Changes a second", number(detail.changes_per_second), `${number(applied)} in all`),
    tile("Log held at the source", bytes(detail.log_held_bytes),
      back ? `${bytes(back.log_held_bytes)} at the target` : detail.log_retention ? `kept ${detail.log_retention}` : ""),
    verified(view),
  ];
}

function verified({ comparison, isBusy }) {
  const label = "Last comparison";
  if (isBusy("verify") || isBusy("repair")) return tile(label, "Comparing…", "");
  if (!comparison) return tile(label, UNKNOWN, "none yet");
  const { equal, tables } = comparison.result;
  const differing = tables.filter((table) => table.state === "differs").length;
  const when = `at ${time(comparison.ended)}`;
  if (equal) return tile(label, "Equal", `${count(tables.length, "table")} ${when}`, "good");
  return differing > 0
    ? tile(label, "Differs", `in ${count(differing, "table")} ${when}`, "bad")
    : tile(label, "Incomplete", when, "warn");
}

function tile(label, value, remark, tone) {
  return h("div.card.tile", h("h3", label), h(`strong.${tone || ""}`, value), h("small", remark));
}
