// Where two snapshots differ.
import { h, pager } from "./dom.js";
import { entityName } from "./format.js";
import { PAGE_SIZE, choose, chosen, events, known, visit } from "./state.js";

// Whether the chosen difference is yet to be opened. An address that names an entity comes before the first one.
let pending = !location.hash;

function open(difference) {
  pending = true;
  choose({ difference });
}

events.addEventListener("differences", () => {
  const { items, request } = known.differences;
  const item = items?.[chosen.difference - request.offset];
  if (!pending || !item) return;
  pending = false;
  visit({ id: item.id ?? "0", path: item.path });
});

export function moveDifference(by) {
  const { total = 0, exact = true } = known.differences ?? {};
  const place = chosen.difference + by;
  if (place >= 0 && (place < total || !exact)) open(place);
}

export function differences() {
  const { items, error, request } = known.differences ?? {};
  const row = ({ id, path, what, left, right }, place) => {
    const number = request.offset + place;
    return h("button.item.tall", { "aria-current": number === chosen.difference, title: what, onclick: () => open(number) },
      path
        ? [h("span.name", null, id > 0 && h("span.id", null, entityName(id)), " ", path), h("span.detail", null, `${left} ≠ ${right}`)]
        : h("span.whole", null, what));
  };
  return h("div.differences", { id: "differences" },
    h("div.scroll", { "data-list": true },
      h("h2", null, "Differences"),
      items?.slice(0, PAGE_SIZE).map(row),
      !items?.length && h("p.empty", null, error ?? (items ? "The two hold the same world." : "Comparing…"))),
    items?.length > 0 && pager("differences", request.offset, PAGE_SIZE, known.differences, open));
}
