// Fields as rows: a name, and a value for each side. Structs and arrays unfold into more rows.
import { h, icon, pager, prose } from "./dom.js";
import { PARTS, plural, range, same, spell, typeName, within } from "./format.js";
import { ITEMS_SHOWN, choose, chosen, known, visit } from "./state.js";
import { valueCell } from "./values.js";

export const refusal = (where) => known.refusal?.where === where && h("p.refusal", { role: "alert" }, prose(known.refusal.text));

export function fieldRows(fields, values, path, depth = 0) {
  return fields.map((field) => rows(field, values.map((value) => value?.[field.name]), `${path}.${field.name}`, depth));
}

const lengthOf = (value) => value?.length ?? 0;

/** A long array comes as its length and its first items; the others are asked for by the page. */
function itemOf(value, place, path, side) {
  if (!value?.items) return value?.[place];
  if (place < value.items.length) return value.items[place];
  const { value: page, request } = known[`value${side} ${path}`] ?? {};
  return request?.id === chosen.id ? (page?.items ?? page)?.[place - request.offset] : undefined;
}

function itemRows(field, type, values, path, depth) {
  const total = Math.max(...values.map(lengthOf));
  const offset = Math.min(chosen.pages.get(path) ?? 0, Math.max(0, total - 1));
  const places = Array.from({ length: Math.min(ITEMS_SHOWN, total - offset) }, (_, place) => offset + place);
  const turn = (to) => choose({ pages: chosen.pages.set(path, to) });
  return [
    places.map((place) => rows(
      { name: `[${place}]`, type: type.element, min: field.min, above: field.above, max: field.max, isItem: true },
      values.map((value, side) => itemOf(value, place, path, side)), `${path}[${place}]`, depth)),
    total > ITEMS_SHOWN && h("div.items", { key: `${path} pages` }, pager(`items of ${path}`, offset, ITEMS_SHOWN, { total }, turn)),
  ];
}

function rows(field, values, path, depth) {
  const type = field.type.kind === "optional" ? field.type.element : field.type;
  const isArray = type.kind === "array" || type.kind === "list";
  const unfolds = isArray || type.kind === "struct";
  const leadsToChosen = Boolean(chosen.path) && within(chosen.path, path);
  const isSmall = depth < 2 && (!isArray || Math.max(...values.map(lengthOf)) <= 8);
  const isOpen = unfolds && (chosen.folds.get(path) ?? (isSmall || leadsToChosen));
  const isChosen = chosen.path === path || (leadsToChosen && !isOpen);
  const differs = values.length > 1 && !same(...values);
  const summary = (value) => (value == null ? "none" : isArray ? plural(lengthOf(value), "item") : isOpen ? "" : spell(value));
  const name = unfolds
    ? h("button.label", { "aria-expanded": isOpen, onclick: () => choose({ folds: chosen.folds.set(path, !isOpen) }) },
      field.name, icon(isOpen ? "down" : "right"))
    : h("button.label", {
      "aria-pressed": isChosen, "aria-label": `${path}: ${known.status.history ? "history and writers" : "writers"}`,
      onclick: () => visit({ path: isChosen ? null : path }),
    }, field.name, icon("plot"));
  const notes = [!field.isItem && typeName(field.type), range(field), field.shared && "shared", field.state && "state"]
    .filter(Boolean).join(" · ");
  return [
    h("div.row", { key: path, "data-path": path, class: [isChosen && "chosen", differs && !isOpen && "differs"], style: { "--depth": depth } },
      h("div.about", null, name, h("span.type", { title: notes }, notes)),
      values.map((value, side) => h("div.value", { class: type.kind in PARTS && "vector" },
        unfolds ? h("span.summary", null, summary(value)) : valueCell(field, type, value, path, values.length > 1 ? { other: values[1 - side] } : null))),
      field.doc && h("p.doc", null, prose(field.doc)),
      refusal(path)),
    isOpen && (isArray
      ? itemRows(field, type, values, path, depth + 1)
      : fieldRows(known.description.types[type.name]?.fields ?? [], values, path, depth + 1)),
  ];
}
