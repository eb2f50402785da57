// The bar at the top: what is being inspected, and how it is doing.
import { h, iconButton } from "./dom.js";
import { count, plural } from "./format.js";
import { showKeys } from "./keys.js";
import { chosen, isLive, isPair, known } from "./state.js";

function condition() {
  if (known.trouble) return known.trouble.trouble === "stalled" ? ["warn", "Not answering"] : ["bad", "Lost"];
  if (!known.status) return ["", "Connecting"];
  if (!isLive()) return ["", isPair() ? "Two snapshots" : "Snapshot"];
  if (chosen.tick !== null) return ["past", `${plural(known.status.tick - chosen.tick, "tick")} ago`];
  return known.status.paused ? ["warn", "Paused"] : ["good", "Running"];
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

export function masthead() {
  const { status } = known;
  const [tone, words] = condition();
  const fact = (name, value) => h("span.fact", null, `${name} `, h("b", null, value));
  return [
    h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }),
    h("h1", null, status?.title ?? "Volery inspector"),
    h("span.pill", { id: "condition", class: tone, role: "status" }, words),
    status && [
      fact("schema", status.schema),
      status.pid && fact("process", status.pid),
      !isPair() && chosen.tick === null && [fact("tick", count(status.tick)), fact("entities", count(status.entities))],
    ],
    h("span.spring"),
    iconButton("theme", "Switch between light and dark", switchTheme),
    h("button", { key: "keys", onclick: showKeys }, "Keys ", h("kbd", null, "?")),
  ];
}

export function trouble() {
  if (known.trouble) {
    return h("p", { class: known.trouble.trouble === "stalled" ? "warn" : "bad" },
      h("b", null, known.trouble.error), known.entity0 && " What you see is its last answer.");
  }
  return known.refusal?.where === null && h("p.warn", null, known.refusal.text);
}
