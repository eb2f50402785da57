// One page of the entities in the chosen group, with the search box.
import { h, icon, pager, segments } from "./dom.js";
import { count, entityName, plural } from "./format.js";
import { PAGE_SIZE, browse, choose, chosen, isPair, known, visit } from "./state.js";

function title() {
  const { query, system, table, parent } = chosen.group;
  if (parent) return parent === "0" ? "Without a parent" : `Children of ${entityName(parent)}`;
  if (system) return `Matched by ${system}`;
  return query ?? (table === undefined ? "All entities" : "One table");
}

function row({ id, label, components, children }) {
  const descend = () => browse({ parent: id });
  const onkeydown = ({ key, altKey }) => key === "ArrowRight" && !altKey && children ? descend() : undefined;
  return h("li", { key: id },
    h("button.item.tall", { "data-id": id, "aria-current": id === chosen.id, onclick: () => visit({ id }), onkeydown },
      h("span.name", null, h("span.id", null, entityName(id)), " ", label),
      h("span.detail", null, components.join(" · "))),
    children > 0 && h("button.children",
      { tabindex: -1, "aria-label": `List its ${plural(children, "child", "children")}`, onclick: descend },
      count(children), icon("right")));
}

// Enter opens the first match, once the matches are those of what was typed.
let opensFirst = false;

function searchKey(event) {
  if (event.key === "ArrowDown") document.querySelector("#entities .item")?.focus();
  else if (event.key === "Enter") opensFirst = true;
  else return;
  event.preventDefault();
  choose();
}

export function entities() {
  const { items, error, request } = known.entities ?? {};
  if (opensFirst && request?.search === chosen.search) {
    opensFirst = false;
    if (items?.length) queueMicrotask(() => visit({ id: items[0].id }));
  }
  const nothing = request?.search ? `Nothing here matches “${request.search}”.` : "There are no entities here.";
  return [
    h("div.head", null,
      h("h2", null, title()),
      chosen.group.parent > 0 && h("button.link", { onclick: () => browse({ parent: "0" }) }, "Top"),
      isPair() && segments("Snapshot to list", [[0, "A"], [1, "B"]], chosen.side, (side) => choose({ side, offset: 0 }))),
    h("input", {
      id: "search", type: "search", placeholder: "Search", "aria-label": "Search entities by id, component or text",
      autocomplete: "off", spellcheck: "false", value: chosen.search, onkeydown: searchKey,
      oninput: ({ target }) => choose({ search: target.value, offset: 0 }),
    }),
    h("ul.scroll", { "data-list": true, "data-search": request?.search },
      items?.map(row), request && !items?.length && h("li.empty", null, error ?? nothing)),
    items && pager("entities", request.offset, PAGE_SIZE, known.entities, (offset) => choose({ offset })),
  ];
}

export function turnPage(by) {
  const { total = 0, exact = true } = known.entities ?? {};
  const offset = chosen.offset + by * PAGE_SIZE;
  if (offset >= 0 && (offset < total || !exact)) choose({ offset });
}
