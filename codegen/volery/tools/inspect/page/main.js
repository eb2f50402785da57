// Starts the page, and draws each panel from the state.
import { render } from "./dom.js";
import { entities } from "./entities.js";
import { entity } from "./entity.js";
import { groups } from "./groups.js";
import { onKey, settleTabStops } from "./keys.js";
import { masthead, trouble } from "./masthead.js";
import { plot } from "./plot.js";
import { schedule } from "./schedule.js";
import { keepFresh } from "./source.js";
import { chosen, events, followAddress, isPair, known } from "./state.js";
import { time } from "./time.js";

const PANELS = { masthead, trouble, groups, entities, entity, schedule, plot, time };

let revealed = null;

function revealChosenField() {
  const row = document.querySelector("#entity .chosen");
  if (row !== revealed) row?.scrollIntoView({ block: "nearest" });
  revealed = row;
}

function drawPanels() {
  for (const [id, panel] of Object.entries(PANELS)) {
    const element = document.getElementById(id);
    const focused = element.contains(document.activeElement) && document.activeElement;
    render(element, panel());
    // What had the focus may have moved, or be gone, as a link is once it has been followed.
    if (focused && !element.contains(document.activeElement)) {
      (focused.isConnected ? focused : element.querySelector(".item, .label, button"))?.focus({ preventScroll: true });
    }
  }
  document.body.classList.toggle("pair", isPair());
  document.body.classList.toggle("past", chosen.tick !== null);
  document.body.classList.toggle("stale", Boolean(known.trouble));
  if (known.status) document.title = `${known.status.title} · Volery inspector`;
  settleTabStops();
  revealChosenField();
}

// Removing an element that has the focus sends it events, which may ask for another drawing.
let isDrawing = false;
events.addEventListener("draw", function draw() {
  if (isDrawing) return queueMicrotask(draw);
  isDrawing = true;
  try {
    drawPanels();
  } finally {
    isDrawing = false;
  }
});
addEventListener("keydown", onKey);
addEventListener("focusin", settleTabStops);
addEventListener("popstate", followAddress);
followAddress();
keepFresh();
