// The keyboard: single keys, arrows within lists, and the sheet that explains them.
import { move, nextChange, previousChange, toChange, togglePause, toPresent } from "./actions.js";
import { moveDifference } from "./differences.js";
import { h, iconButton, render } from "./dom.js";
import { turnPage } from "./entities.js";
import { isPair, visit } from "./state.js";

const focus = (...selectors) => () => selectors.map((each) => document.querySelector(each)).find(Boolean)?.focus();
const stop = (panel) => focus(`${panel} .item[tabindex="0"]`);

// Keys, what they do, and an action for each. Those with none are the browser's, or belong to one control.
const SHEET = {
  "Go to": [
    [["/"], "Search", focus("#search")],
    [["g"], "Groups", stop("#groups")],
    [["e"], "Entities", stop("#entities")],
    [["f"], "Fields", focus("#entity .chosen .label", "#entity .label")],
    [["s"], "Schedule", stop("#schedule")],
    [["t"], "The tick: type one, or -100", focus("#tick")],
    [["Alt+←", "Alt+→"], "The entity before, after"],
  ],
  "Lists and fields": [
    [["↑", "↓"], "Move; also Home and End"],
    [["→"], "List an entity's children"],
    [["k", "j"], "Previous, next page", () => turnPage(-1), () => turnPage(1)],
    [["Enter"], "Open, plot, or send an edit"],
    [["Tab"], "From a name to its value"],
    [["Esc"], "Drop an edit"],
    [["x"], "Close the plot", () => visit({ path: null })],
  ],
  Time: [
    [["p"], "Pause or run", togglePause],
    [[",", "."], "One tick back, on", () => move(-1), () => move(1)],
    [["<", ">"], "100 ticks back, on", () => move(-100), () => move(100)],
    [["[", "]"], "Previous, next change or difference",
      () => (isPair() ? moveDifference(-1) : toChange(previousChange)),
      () => (isPair() ? moveDifference(1) : toChange(nextChange))],
    [["n"], "The present", toPresent],
    [["?"], "This sheet", showKeys],
  ],
};

const ACTIONS = new Map(Object.values(SHEET).flat().flatMap(([keys, , ...actions]) =>
  actions.map((action, place) => [keys[place], action])));

export function showKeys() {
  const sheet = document.getElementById("keys");
  const line = ([keys, words]) => [h("dt", null, keys.map((key) => h("kbd", null, key))), h("dd", null, words)];
  render(sheet,
    h("div.head", null, h("h2.title", null, "Keys"), h("span.spring"), iconButton("close", "Close", () => sheet.close())),
    h("div.columns", null, Object.entries(SHEET).map(([title, lines]) =>
      h("section", null, h("h3", null, title), h("dl", null, lines.map(line))))));
  sheet.showModal();
}

function moveInList({ target, key }) {
  const items = [...(target.closest("[data-list], [data-rows]")?.querySelectorAll(".item, .label") ?? [])];
  const place = items.indexOf(target);
  const to = { ArrowUp: place - 1, ArrowDown: place + 1, Home: 0, End: items.length - 1 }[key];
  if (place < 0 || to === undefined) return false;
  items[to]?.focus();
  return true;
}

/** Makes each list one stop for Tab. */
export function settleTabStops() {
  for (const list of document.querySelectorAll("[data-list]")) {
    const items = [...list.querySelectorAll(".item")];
    const current = items.find((item) => item === document.activeElement)
      ?? items.find((item) => item.getAttribute("aria-current") === "true") ?? items[0];
    for (const item of items) item.tabIndex = item === current ? 0 : -1;
  }
}

export function onKey(event) {
  const { target, key } = event;
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isChord || document.querySelector("dialog[open]")) return;
  if (target.matches("select, input:not([type=range], [type=checkbox])")) {
    if (key === "Escape") target.blur();
  } else if (moveInList(event)) {
    event.preventDefault();
  } else if (ACTIONS.has(key)) {
    event.preventDefault();
    ACTIONS.get(key)();
  }
}
