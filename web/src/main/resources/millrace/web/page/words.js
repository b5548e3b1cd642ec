// How figures and states are spelled and coloured.

export const UNKNOWN = "–";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const number = (value) => (value == null ? UNKNOWN : whole.format(value));

export const compact = (value) => (value == null ? UNKNOWN : short.format(value));

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const total = (tally) => tally.inserts + tally.updates + tally.deletes;

export function duration(seconds) {
  if (seconds == null) return UNKNOWN;
  if (seconds === 0) return "0 s";
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 100) return `${+seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (seconds < 6000) return `${+(seconds / 60).toFixed(seconds < 600 ? 1 : 0)} min`;
  return `${+(seconds / 3600).toFixed(1)} h`;
}

export function bytes(value) {
  if (value == null) return UNKNOWN;
  const power = Math.min(4, Math.floor(Math.log2(Math.max(value, 1)) / 10));
  const scaled = value / 1024 ** power;
  return `${+scaled.toFixed(scaled < 10 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** With the date, unless it is today. */
export function time(moment) {
  const date = new Date(moment);
  const clock = date.toLocaleTimeString("en-GB");
  return date.toDateString() === new Date().toDateString() ? clock : `${date.toLocaleDateString("sv")} ${clock}`;
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1);

const TONES = {
  good: ["running", "following", "waiting", "equal", "repaired"],
  busy: ["loading", "indexing", "reloading"],
  warn: ["paused", "connecting", "not_compared"],
  bad: ["stopped", "unknown", "blocked", "differs"],
};

export const toneOf = (state) => Object.keys(TONES).find((tone) => TONES[tone].includes(state)) ?? "plain";

const BEHIND_SECONDS = 60;

export const isBehind = ({ lag_seconds, way_back_lag_seconds }) => Math.max(lag_seconds, way_back_lag_seconds) > BEHIND_SECONDS;

/** The one thing most worth knowing of a replication, as a tone and some words. */
export function judge(replication) {
  const { state, error, blocked_tables, quarantined, compensating_tables, proved_equal } = replication;
  if (error || toneOf(state) === "bad") return ["bad", state === "stopped" ? "stopped" : "failing"];
  if (state !== "running" && state !== "waiting") return [toneOf(state), state];
  if (blocked_tables) return ["warn", `${count(blocked_tables, "table")} blocked`];
  if (quarantined) return ["warn", `${number(quarantined)} quarantined`];
  if (isBehind(replication) && state === "running") return ["warn", "behind"];
  if (proved_equal === false) return ["warn", "not proved equal"];
  if (compensating_tables) return ["warn", `${count(compensating_tables, "table")} compensated`];
  return ["good", state];
}
