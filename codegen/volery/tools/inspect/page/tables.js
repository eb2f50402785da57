// Tells apart the tables that have the same components, by the shared fields in which they differ.
import { same, spell } from "./format.js";
import { known } from "./state.js";

export const MOST_TABLES = 200;

export const filledTables = () => known.groups?.tables?.filter((table) => table.count) ?? [];

// A table's shared values never change, so each is asked for once.
const learnt = new Map();
const keyOf = (table) => `${known.status.attachment} ${known.groups.request.side} ${table.id}`;

function families() {
  const found = new Map();
  for (const table of filledTables().slice(0, MOST_TABLES)) {
    const name = table.components.join();
    found.set(name, [...(found.get(name) ?? []), table]);
  }
  return [...found.values()].filter((family) => family.length > 1);
}

/** The tables that look like another, and whose shared values are not known. */
export const tablesToLearn = () => families().flat().filter((table) => !learnt.has(keyOf(table)));

/** From the `components` of one of its entities. */
export function learnTable(table, components) {
  const values = new Map();
  for (const { name, value } of components) {
    const fields = known.description.components?.find((each) => each.name === name)?.fields ?? [];
    for (const field of fields.filter((each) => each.shared)) values.set(`${name}.${field.name}`, value[field.name]);
  }
  learnt.set(keyOf(table), values);
}

/** By table id, a text for each table that looks like another. Names and enums come first, since they say most. */
export function distinctions() {
  const texts = new Map();
  for (const family of families()) {
    const all = family.map((table) => learnt.get(keyOf(table)));
    family.forEach((table, place) => {
      const own = [...(all[place] ?? [])].filter(([path, value]) => all.some((other) => other && !same(other.get(path), value)));
      own.sort(([, one], [, other]) => (typeof other === "string") - (typeof one === "string"));
      const fields = own.map(([path, value]) => `${path.split(".")[1]}: ${spell(value)}`);
      const hasTwin = !all[place] || all.some((other) => other && other !== all[place] && same([...other], [...all[place]]));
      texts.set(table.id, [...(hasTwin ? [`${place + 1} of ${family.length}`] : []), ...fields].join(" · "));
    });
  }
  return texts;
}
