// Pausing, stepping, and the slider over the history.
import { move, togglePause, toPresent, travel } from "./actions.js";
import { h, icon, iconButton, release } from "./dom.js";
import { bytes, count, plural } from "./format.js";
import { choose, chosen, isLive, known, shownTick } from "./state.js";

/** A number with a sign counts from the tick on show. */
async function tickKey({ key, target }) {
  if (key !== "Enter") return;
  const text = target.value.replace(/[\s,]/g, "");
  if (/^[-+]?\d+$/.test(text)) await travel(() => Number(text) + (/^[-+]/.test(text) ? shownTick() : 0));
  release(target);
  choose();
  target.select();
}

export function time() {
  if (!isLive()) return [];
  const { paused, history: kept, tick: present } = known.status;
  const isPresent = chosen.tick === null;
  const atStart = !kept || shownTick() <= kept.first;
  const slide = ({ target: { valueAsNumber } }) => travel(() => valueAsNumber);
  return [
    h("div.transport", null,
      h("button.primary", { id: "pause", title: "p", onclick: togglePause }, icon(paused ? "play" : "pause"), paused ? "Run" : "Pause"),
      iconButton("rewind", "Back 100 ticks", () => move(-100), { off: atStart, shortcut: "<" }),
      iconButton("left", "Back one tick", () => move(-1), { off: atStart, shortcut: "," }),
      iconButton("right", isPresent ? "Run one tick" : "Forward one tick", () => move(1), { shortcut: "." }),
      iconButton("end", "To the present", toPresent, { off: isPresent, shortcut: "n" }),
      h("label", null, "tick", h("input", {
        id: "tick", value: shownTick(), disabled: !kept, autocomplete: "off", title: "A tick, or a step such as -100",
        onkeydown: tickKey, onfocus: ({ target }) => target.select(),
      }))),
    kept && h("input", {
      id: "slider", type: "range", min: kept.first, max: present, value: shownTick(), "aria-label": "Tick on show", oninput: slide,
    }),
    h("div.memory", { id: "memory" }, kept
      ? [
        h("span", { title: `From tick ${count(kept.first)} to ${count(kept.last)}` }, h("b", null, plural(kept.last - kept.first, "tick")), " kept"),
        h("span.gauge", { style: { "--share": kept.bytes / kept.limit } }),
        h("span", null, `${bytes(kept.bytes)} of ${bytes(kept.limit)}`),
      ]
      : "No history is kept: it is off, or one tick exceeds its limit."),
  ];
}
