// Calls the JSON API, and keeps the token for as long as the tab lives.

import { $, ask } from "./dom.js";

const KEY = "millrace-token";
const PATIENCE_MILLIS = 15_000;

/** The printed link has the token in its fragment, which is sent nowhere. It is taken out of the address bar at once. */
export function takeTokenFromLink() {
  const given = location.hash.match(/^#token=([!-~]+)$/);
  if (given) {
    sessionStorage.setItem(KEY, given[1]);
    history.replaceState(null, "", location.pathname);
  }
}

/** A row's number that a double would round stays as it was spelled. */
const keepDigits = (key, value, { source } = {}) => (typeof value === "number" && source && source !== String(value) ? JSON.rawJSON(source) : value);

/** A refusal is thrown as an error with a `status`. */
export async function call(path, body) {
  const token = sessionStorage.getItem(KEY);
  const response = await fetch(`api/replications${path}`, {
    method: body ? "POST" : "GET",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MILLIS),
  });
  const answer = JSON.parse(await response.text(), path.endsWith("/conflicts") ? keepDigits : undefined);
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

/** Asks until it gets the right one, and resolves to false if the user gives up. */
export async function askForToken() {
  $("token-wrong").hidden = true;
  while (await ask($("token-dialog"))) {
    sessionStorage.setItem(KEY, $("token").value.trim());
    $("token").value = "";
    if (await call("").then((fleet) => fleet.may_act, () => false)) return true;
    $("token-wrong").hidden = false;
  }
  return false;
}
