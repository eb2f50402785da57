// The chosen entity, or the scene: a card for each component.
import { addComponent, removeComponent } from "./actions.js";
import { h, iconButton, prose } from "./dom.js";
import { fieldRows, refusal } from "./fields.js";
import { count, entityName, plural } from "./format.js";
import { browse, canEdit, chosen, isPair, known } from "./state.js";
import { reference } from "./values.js";

const valueOf = (side, name) => side.components?.find((component) => component.name === name)?.value;
const isOfScene = ({ storage, traits }) => /scene/i.test(`${storage} ${traits}`);

function card(name, sides) {
  const { doc, fields = [] } = known.description.components.find((each) => each.name === name) ?? {};
  const values = sides.map((side) => valueOf(side, name));
  const lacking = values.indexOf(undefined);
  return h("article.card", { key: name, "data-component": name, "aria-label": name, class: chosen.path === name && "chosen" },
    h("header", null,
      h("h3", null, name),
      lacking >= 0 && h("span.pill.bad", null, `Only in ${"BA"[lacking]}`),
      h("p.doc", null, prose(doc)),
      canEdit() && chosen.id !== "0" && iconButton("close", `Remove ${name}`, () => removeComponent(name))),
    refusal(name),
    fieldRows(fields, values, name));
}

function adder(names) {
  const missing = known.description.components.filter((each) => !names.includes(each.name) && !isOfScene(each));
  const onsubmit = (event) => {
    event.preventDefault();
    addComponent(event.target.elements.component.value);
  };
  return missing.length > 0 && h("form.adder", { onsubmit },
    h("select", { name: "component", "aria-label": "Component to add" },
      missing.map(({ name }) => h("option", { key: name }, name))),
    h("button", null, "Add component"),
    refusal("add"));
}

function heading(id, { parent, children }) {
  const label = known.entities?.items?.find((item) => item.id === id)?.label;
  return h("div.head", null,
    iconButton("left", "Back", () => history.back(), { shortcut: "Alt+←" }),
    iconButton("right", "Forward", () => history.forward(), { shortcut: "Alt+→" }),
    h("h2.title", null, id === "0" ? "Scene" : [h("span.id", null, entityName(id)), " ", label]),
    id !== "0" && h("span.fact", { title: "As C and gdb see it" }, "id ", h("b", null, id)),
    parent > 0 && h("span.fact", null, "child of ", reference(parent)),
    children > 0 && h("button.link", { onclick: () => browse({ parent: id }) }, plural(children, "child", "children")));
}

function absence(id, { error, alive }) {
  if (error || id === "0") return error ?? "The scene has no components. Choose an entity.";
  if (alive) return "It has no components.";
  return known.status.history ? "It is not alive at this tick. Go back in time to find it." : "It is not alive.";
}

function sideTitles() {
  return h("div.row.sides", null, h("span"), known.status.sides.map(({ title, tick, entities }, side) =>
    h("div", { title }, h("b", null, h("span.letter", null, "AB"[side]), title),
      h("span.detail", null, `tick ${count(tick)}, ${plural(entities, "entity", "entities")}`))));
}

export function entity() {
  const sides = isPair() ? [known.entity0, known.entity1] : [known.entity0];
  // Between the answers of two sides, they are about different entities.
  if (!known.description?.components || sides.some((side) => side?.request.id !== sides[0]?.request.id || !side)) return [];
  const { id } = sides[0].request;
  const names = [...new Set(sides.flatMap((side) => side.components ?? []).map(({ name }) => name))];
  return [
    heading(id, sides[0]),
    isPair() && sideTitles(),
    h("div.scroll", { key: id, "data-id": id, "data-rows": true },
      names.map((name) => card(name, sides)),
      names.length === 0 && h("p.empty", null, absence(id, sides[0])),
      canEdit() && id !== "0" && sides[0].alive && adder(names)),
  ];
}
