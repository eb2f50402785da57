// The systems in running order: what each costs, and whether and why it skips the chosen entity.
import { h, icon, prose, segments } from "./dom.js";
import { count, duration, entityName, overlap, plural } from "./format.js";
import { browse, choose, chosen, known } from "./state.js";

const declared = (name) => known.description?.systems?.find((system) => system.name === name) ?? {};
export const writesChosen = ({ name }) => Boolean(chosen.path) && declared(name).writes?.some((path) => overlap(path, chosen.path));

/** Unfolds a system, and gives it the focus. */
export function showSystem(system) {
  choose({ system, systems: "all" });
  document.querySelector(`[data-system="${CSS.escape(system)}"] button`)?.focus();
}

function details({ name, count: matches }) {
  const system = declared(name);
  const list = (title, names) => names?.length > 0 && [h("dt", null, title), h("dd", null, names.join(", "))];
  return h("div.details", null,
    system.doc && h("p.doc", null, prose(system.doc)),
    h("dl", null, list("With", system.with), list("Without", system.without), list("Reads", system.reads), list("Writes", system.writes)),
    matches > 0 && h("button.link", { onclick: () => browse({ system: name }) }, `List its ${plural(matches, "entity", "entities")}`));
}

function row(system, slowest) {
  const { name, runs, why, ms } = system;
  const isOpen = chosen.system === name;
  const isOnce = declared(name).form === "once";
  return h("div.system", { key: name, "data-system": name, class: runs === false ? "skips" : runs && "runs" },
    h("button.item", { "aria-expanded": isOpen, onclick: () => choose({ system: isOpen ? null : name }) },
      runs != null && h("span.verdict", { role: "img", "aria-label": runs ? "runs" : "skips it" }, icon(runs ? "yes" : "no")),
      h("span.name", null,
        h("b", null, name), " ",
        writesChosen(system) && h("span.tag", { title: `It may write ${chosen.path}` }, "writes")),
      isOnce
        ? h("span.count", null, "once")
        : h("span.count", { title: "Entities that match" }, count(system.count ?? 0)),
      slowest > 0 && h("span.cost", { title: "Mean time of a run", style: { "--share": (ms ?? 0) / slowest } }, ms == null ? "—" : duration(ms)),
      why && (isOpen || !(runs || isOnce)) && h("span.why", null, prose(why))),
    isOpen && details(system));
}

export function schedule() {
  const { systems = [], error, request } = known.systems ?? {};
  const filters = {
    all: ["All", () => true],
    ...(request?.id && { runs: ["Run", ({ runs }) => runs], skips: ["Skip", ({ runs }) => runs === false] }),
    ...(chosen.path && { writers: ["Writers", writesChosen] }),
  };
  const filter = chosen.systems in filters ? chosen.systems : "all";
  const shown = systems.filter(filters[filter][1]);
  const slowest = Math.max(0, ...systems.map(({ ms }) => ms ?? 0));
  const choices = Object.entries(filters).map(([name, [text, test]]) => [name, [text, " ", h("small", null, systems.filter(test).length)]]);
  const nothing = systems.length ? "There is no such system." : "A snapshot holds no systems. Add --schema FILE to see them.";
  return [
    h("div.head", null, h("h2", null, "Schedule", request?.id && [" for ", h("span.id", null, entityName(request.id))])),
    choices.length > 1 && systems.length > 0 && segments("Systems to show", choices, filter, (name) => choose({ systems: name })),
    h("div.scroll", { "data-list": true, "data-id": request?.id },
      shown.map((system, place) => [
        (place === 0 || system.phase !== shown[place - 1].phase) && h("h3", null, system.phase ?? "Hooks"),
        row(system, slowest),
      ]),
      request && shown.length === 0 && h("p.empty", null, error ?? nothing)),
  ];
}
