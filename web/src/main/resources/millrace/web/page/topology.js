// Draws databases and the replications between them as trees that grow from the sources.

import { h, pill } from "./dom.js";
import { compact, duration, judge } from "./words.js";

const ENGINES = {
  postgresql: "PostgreSQL", postgres: "PostgreSQL", mysql: "MySQL", mariadb: "MariaDB",
  sqlite: "SQLite", duckdb: "DuckDB", jdbc: "JDBC", kafka: "Kafka",
};

export function topology(replications, chosen, choose) {
  const undrawn = new Set(replications);

  function tree(address, role) {
    const leaving = [...undrawn].filter((each) => each.source === address);
    leaving.forEach((each) => undrawn.delete(each));
    const branches = leaving.map((each) => h("li", link(each, each.id === chosen, choose), tree(each.target, "Target")));
    return h("div.tree", database(address, role), branches.length > 0 && h("ul", branches));
  }

  const trees = [];
  while (undrawn.size > 0) {
    const left = [...undrawn];
    // In a ring every source is a target too.
    const root = left.find((each) => !left.some((other) => other.target === each.source)) ?? left[0];
    trees.push(tree(root.source, "Source"));
  }
  return trees;
}

function database(address, role) {
  const [, stage, engine, place] = address.match(/^(stage:)?([^:]*):(?:\/\/|\.\/)?(.*)$/s);
  const slash = place.lastIndexOf("/");
  return h(`div.database.${stage ? "stage" : ""}`, { title: address },
    h("small", `${stage ? "Stage" : role} · ${ENGINES[engine] ?? engine}`),
    h("strong", place.slice(slash + 1) || place),
    h("span", place.slice(0, Math.max(0, slash))));
}

function link(replication, isChosen, choose) {
  const [tone, words] = judge(replication);
  const rate = replication.changes_per_second;
  return h(`div.link.${tone}.${replication.two_way ? "both" : ""}`,
    h("button", { "aria-pressed": String(isChosen), onclick: () => choose(replication.id) },
      h("span.first", h("strong", replication.name), pill(tone, words)),
      h("small", `lag ${duration(replication.lag_seconds)}`, rate != null && ` · ${compact(Math.round(rate))}/s`)));
}
