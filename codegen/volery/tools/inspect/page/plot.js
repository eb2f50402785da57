// The chosen field over the history.
import { changes, nextChange, previousChange, toChange, travel } from "./actions.js";
import { blame } from "./blame.js";
import { h, icon, iconButton } from "./dom.js";
import { PARTS, entityName, plural, spell } from "./format.js";
import { chosen, known, shownTick, visit } from "./state.js";

function chosenKind() {
  const [component, ...steps] = chosen.path.split(/[.[]/);
  let { fields } = known.description.components.find(({ name }) => name === component) ?? {};
  let type;
  for (const step of steps) {
    type = step.endsWith("]") ? type?.element : fields?.find(({ name }) => name === step)?.type;
    if (type?.kind === "optional") type = type.element;
    fields = known.description.types[type?.name]?.fields;
  }
  return type?.kind;
}

/** A line of heights for each part, NaN where there is none. What is not a number gets a level for each value. */
function measure(values, kind, text) {
  const present = values.filter((value) => value !== null);
  if (["enum", "bool", "string", "entity", "asset"].includes(kind)) {
    const levels = [...new Set(present)].sort();
    const lines = [values.map((value) => (value === null ? NaN : levels.indexOf(value)))];
    return { lines, label: (height) => text(levels[height]) };
  }
  const parts = Array.isArray(present[0]) ? present[0].map((_, part) => values.map((value) => value?.[part])) : [values];
  return { lines: parts.map((line) => line.map((value) => Number(value ?? NaN))), label: spell };
}

function chart({ first, values }, kind, text, changed) {
  const { lines, label } = measure(values, kind, text);
  const heights = lines.flat().filter(Number.isFinite);
  if (heights.length === 0) return h("p.empty", null, "It has no value in the ticks that are kept.");
  const [low, high] = [Math.min, Math.max].map((pick) => heights.reduce((one, other) => pick(one, other)));
  const span = Math.max(1, values.length - 1);
  const x = (tick) => ((1000 * (tick - first)) / span).toFixed(1);
  const y = (height) => (high === low ? 48 : 82 - (68 * (height - low)) / (high - low)).toFixed(1);
  const steps = (line) => line.map((height, place) => {
    if (!Number.isFinite(height)) return "";
    return Number.isFinite(line[place - 1]) ? `H${x(first + place)}V${y(height)}` : `M${x(first + place)} ${y(height)}h0`;
  }).join("");
  // A click near a change means that change: one tick can be narrower than a pixel.
  const onpointerdown = ({ currentTarget, clientX }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const tick = first + ((clientX - left) / width) * span;
    const [near] = changed.toSorted((one, other) => Math.abs(one - tick) - Math.abs(other - tick));
    travel(() => (Math.abs(near - tick) <= (5 * span) / width ? near : Math.round(tick)));
  };
  return h("div.chart", null,
    h("svg", {
      viewBox: "0 0 1000 100", preserveAspectRatio: "none", role: "img", onpointerdown,
      "aria-label": `${chosen.path}, between ${label(low)} and ${label(high)}, with ${plural(changed.length, "change")}`,
    },
    h("path.rule", { d: `M0 ${y(low)}H1000M0 ${y(high)}H1000` }),
    h("path.marks", { d: changed.map((tick) => `M${x(tick - 1)} 98H${x(tick)}`).join("") }),
    lines.map((line, part) => h("path.line", { class: `series${lines.length > 1 ? part : ""}`, d: steps(line) })),
    known.status.paused && h("path.cursor", { d: `M${x(shownTick())} 0v100` })),
    h("span.high", null, label(high)),
    high !== low && h("span.low", null, label(low)));
}

export function plot() {
  if (!chosen.path || !known.status?.history || !known.description?.components) return [];
  const { request, values, first, error } = known.plot ?? {};
  const isFresh = request?.id === chosen.id && request.path === chosen.path;
  const [kind, changed] = [chosenKind(), changes()];
  const text = (value, exact) => (kind === "entity" && value != null ? (value > 0 ? entityName(value) : "none") : spell(value, exact));
  const now = isFresh ? values?.[Math.min(shownTick() - first, values.length - 1)] : undefined;
  const reading = (value, part) => h("span", null, h("i", { class: `series${part}` }, PARTS[kind]?.[part]), " ", spell(value));
  const jump = (find, props, ...words) =>
    h("button", { ...props, "aria-disabled": find() === undefined, onclick: () => toChange(find) }, words);
  return [
    h("div.legend", null,
      h("div.head", null, h("h2", { title: chosen.path }, chosen.path), iconButton("close", "Close the plot", () => visit({ path: null }))),
      h("p.reading", null, Array.isArray(now) ? now.map(reading) : now !== undefined && text(now)),
      h("p.doc", null, isFresh && values && `${plural(changed.length, "change")} in ${plural(Math.max(0, values.length - 1), "tick")}`),
      h("div.jumps", null,
        jump(previousChange, { id: "previous-change", title: "[" }, icon("left"), "Previous change"),
        jump(nextChange, { id: "next-change", title: "]", "aria-label": "Next change" }, "Next", icon("right")))),
    isFresh && values ? chart(known.plot, kind, text, changed) : h("p.empty", null, isFresh && error),
    h("div.blame", { id: "blame", "aria-live": known.status.paused ? "polite" : "off" }, blame(text)),
  ];
}
