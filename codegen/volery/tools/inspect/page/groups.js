// The ways into a world: its scene, its hierarchy, its queries and its tables.
import { differences } from "./differences.js";
import { h } from "./dom.js";
import { count, same } from "./format.js";
import { browse, chosen, isPair, known, visit } from "./state.js";
import { MOST_TABLES, distinctions, filledTables } from "./tables.js";

function group(filter, name, size, title, detail) {
  const props = { key: JSON.stringify(filter), title, "aria-current": same(filter, chosen.group), onclick: () => browse(filter) };
  return h("button.item", props, h("span.name", null, name), size != null && h("span.count", null, count(size)),
    detail && h("span.detail", { title: detail }, detail));
}

export function groups() {
  const { queries = [], tables = [] } = known.groups ?? {};
  const docs = new Map(known.description?.queries?.map(({ name, doc }) => [name, doc]));
  const filled = filledTables();
  const details = distinctions();
  const tableName = ({ components }) => components.join(", ") || "No components";
  return [
    isPair() && differences(),
    h("div.scroll", { "data-list": true },
      h("h2", null, "World"),
      h("button.item", { key: "scene", onclick: () => visit({ id: "0", path: null }) }, h("span.name", null, "Scene")),
      group({}, "All entities", known.groups?.tables && tables.reduce((sum, table) => sum + table.count, 0)),
      group({ parent: "0" }, "By parent"),
      queries.length > 0 && h("h2", null, "Queries"),
      queries.map((query) => group({ query: query.name }, query.name, query.count, docs.get(query.name))),
      filled.length > 0 && h("h2", null, "Tables"),
      h("div.tables", null,
        filled.slice(0, MOST_TABLES).map((table) =>
          group({ table: table.id }, tableName(table), table.count, tableName(table), details.get(table.id)))),
      filled.length > MOST_TABLES && h("p.empty", null, `And ${count(filled.length - MOST_TABLES)} more. Search by component.`)),
  ];
}
