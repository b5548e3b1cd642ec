// Starts actions, after asking for the token and for consent where those are needed.

import { askForToken, call } from "./api.js";
import { $, ask } from "./dom.js";

export const WHILE_BUSY = {
  pause: "Pausing…", resume: "Resuming…", refresh: "Refreshing…", verify: "Verifying…",
  repair: "Repairing…", diagnose: "Diagnosing…", retry: "Retrying…",
};

/** Resolves to whether it was started. A refresh with no table is of all. */
export async function start(replication, action, table, hasToken) {
  if ((!hasToken && !(await askForToken())) || !(await consents(replication, action, table))) return false;
  await call(`/${replication.id}/${action}`, action !== "refresh" ? {} : table == null ? { all: true } : { tables: [table] });
  return true;
}

function consents(replication, action, table) {
  switch (action) {
    case "refresh":
      return confirm("Refresh", `Refresh ${table ?? `every table of ${replication.name}`}?`,
        replication.source.startsWith("kafka:")
          ? "The copy is emptied at once, and then gets the rows that the topics still have. Readers see it fill."
          : "The rows are loaded again from the source. Readers see the old rows until the new are all in.");
    case "repair":
      return confirm("Repair", `Repair ${replication.name}?`,
        "Rows that differ are made equal to the source's, and rows that only the target has are deleted.");
    default:
      return true;
  }
}

function confirm(verb, question, consequence) {
  const dialog = $("confirm-dialog");
  dialog.querySelector("h2").textContent = question;
  dialog.querySelector("p").textContent = consequence;
  dialog.querySelector(".primary").textContent = verb;
  return ask(dialog);
}
