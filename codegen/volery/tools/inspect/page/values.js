// One value: as text or a link, and in a live world as something to edit.
import { refuse, setField } from "./actions.js";
import { h, iconButton, release } from "./dom.js";
import { PARTS, entityName, parseEntity, same, spell } from "./format.js";
import { address, canEdit, choose, chosen, known, visit } from "./state.js";

export function reference(id) {
  if (!(id > 0)) return h("span.summary", null, "none");
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    visit({ id, path: null });
  };
  return h("a.id", { href: address(id), onclick }, entityName(id));
}

/** What to send for what was typed, or undefined. The program checks ranges. */
function parse(kind, text) {
  if (kind === "string") return text;
  const word = text.trim();
  if (kind === "entity") return word === "" || word === "none" ? "0" : parseEntity(word) ?? undefined;
  if (/^(i64|u64|tick)$/.test(kind) && /^-?\d+$/.test(word)) return word;
  if (/^(nan|-?inf)$/.test(word)) return word;
  return word !== "" && Number.isFinite(Number(word)) ? Number(word) : undefined;
}

/** Enter or leaving it sends what was typed, and Escape drops it. */
function textBox(kind, text, path, row, { isOptional = false, title } = {}) {
  const { id } = known.entity0.request;
  const finish = (box, keep) => {
    const typed = box.isEdited && keep ? box.value : null;
    box.isEdited = false;
    if (chosen.editing === row) chosen.editing = null;
    if (typed === null || id !== known.entity0.request.id || !canEdit()) return; // the box was taken away
    const value = isOptional && typed === "" ? null : parse(kind, typed);
    if (value === undefined) refuse(row, `“${typed}” is not ${kind === "entity" ? "an id such as 12v1" : "a number"}.`);
    else return setField(path, value, row);
  };
  const onkeydown = async ({ key, target }) => {
    if (key !== "Enter" && key !== "Escape") return;
    const label = target.closest(".row").querySelector(".label");
    const sent = finish(target, key === "Enter");
    if (key === "Escape") known.refusal = null;
    if (key === "Escape" || kind === "entity") label.focus();
    await sent;
    if (!target.isEdited) release(target);
    choose();
  };
  return h("input", {
    value: text, title, "aria-label": path, "aria-invalid": known.refusal?.where === row, autocomplete: "off",
    spellcheck: "false", placeholder: isOptional ? "none" : null, class: kind === "string" && "text", onkeydown,
    onfocus: ({ target }) => target.select(),
    oninput: ({ target }) => (target.isEdited = true),
    // It stays the active element when the user only turns to another window.
    onblur: ({ target }) => void (target !== document.activeElement && finish(target, true)),
  });
}

function vector(kind, value, path, pair) {
  const part = (name, place) => h("label.part", { class: pair && !same(value[place], pair.other?.[place]) && "differs" },
    h("span", { class: `series${place}` }, name),
    canEdit()
      ? textBox("f32", spell(value[place]), `${path}.${name}`, path, { title: spell(value[place], true) })
      : h("span.plain", { title: spell(value[place], true) }, spell(value[place], Boolean(pair))));
  const swatch = () => h("span.swatch", { style: { background: `rgb(${value.slice(0, 3).map(Number).join(" ")})` } });
  return [[...PARTS[kind]].map(part), kind === "color" && swatch()];
}

function menu(type, value, path) {
  const values = known.description.types[type.name]?.values ?? [];
  const onchange = async ({ target }) => {
    await setField(path, target.value, path);
    release(target);
  };
  return h("select", { value: value ?? "", "aria-label": path, onchange },
    !values.some(({ name }) => name === value) && h("option", { key: "", disabled: true }, spell(value)),
    values.map(({ name, doc }) => h("option", { key: name, title: doc || null }, name)));
}

function entityCell(value, path) {
  if (canEdit() && chosen.editing === path) return textBox("entity", value > 0 ? entityName(value) : "", path, path);
  const edit = () => {
    choose({ editing: path });
    document.querySelector(`[data-path="${CSS.escape(path)}"] input`).focus();
  };
  return [h("span.plain", null, reference(value)), canEdit() && iconButton("edit", `Edit ${path}`, edit)];
}

/** `value` is undefined on a side that lacks it. `pair` has the `other` side's, if there are two. */
export function valueCell(field, type, value, path, pair) {
  const { kind } = type;
  if (value === undefined) return h("span.summary", null, "—");
  if (kind === "entity") return entityCell(value, path);
  if (kind in PARTS && value) return vector(kind, value, path, pair);
  if (!canEdit() || kind in PARTS || kind === "asset" || kind === "opaque") {
    if (value === null) return h("span.summary", null, kind === "opaque" ? "opaque" : "none");
    return h("span.plain", { title: spell(value, true) }, spell(value, Boolean(pair)));
  }
  if (kind === "enum") return menu(type, value, path);
  if (kind === "bool") {
    const onchange = ({ target }) => setField(path, target.checked, path);
    return h("input", { key: "flag", type: "checkbox", checked: value === true, "aria-label": path, onchange });
  }
  const isOptional = field.type.kind === "optional";
  return textBox(kind, value === null ? "" : spell(value), path, path, { isOptional, title: spell(value, true) });
}
