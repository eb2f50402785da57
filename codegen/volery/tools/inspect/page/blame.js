// What changed the chosen field in the tick on show. If nothing did, why the systems that could did not.
import { h, prose } from "./dom.js";
import { count, same } from "./format.js";
import { showSystem, writesChosen } from "./schedule.js";
import { chosen, known, shownTick } from "./state.js";

const systemLink = (name, kind) => h("button.link", { class: kind, onclick: () => showSystem(name) }, name);

function writers() {
  const { systems, request } = known.systems ?? {};
  if (!systems || (request.id ?? "0") !== chosen.id) return null;
  const line = ({ name, runs, why }) =>
    h("li", null, systemLink(name), runs != null && h("span.doc", null, runs ? "runs for it" : prose(why)));
  const found = systems.filter(writesChosen);
  return found.length ? [h("h3", null, "Systems that may write it"), h("ul", null, found.map(line))] : h("p.doc", null, "No system writes it.");
}

/** `text(value, exact)` spells the field's values. */
export function blame(text) {
  if (!known.status.paused) return [h("p.doc", null, "Click the plot to see what made a change."), writers()];
  const { changes, note, error, request } = known.blame ?? {};
  if (!same([request?.id, request?.path, request?.tick], [chosen.id, chosen.path, shownTick()])) {
    return h("p.doc", null, "Replaying the tick…");
  }
  const change = ({ by, kind, from, to }) => {
    const exact = text(from) === text(to);
    return h("li", null,
      kind === "system" || kind === "command" ? systemLink(by, "by") : h("b.by", null, by),
      kind === "command" && h("span.tag", null, "by a command"),
      h("span.shift", null, text(from, exact), " → ", h("b", null, text(to, exact))));
  };
  const tick = `In tick ${count(request.tick)}`;
  const heading = (...words) => h("p.finding", { "data-tick": request.tick }, words);
  if (error) return heading(tick, ": ", prose(error));
  return [
    changes.length
      ? [heading(tick, " it was changed by"), h("ol", null, changes.map(change))]
      : [heading(tick, " nothing changed it."), writers()],
    note && h("p.doc", null, prose(note)),
  ];
}
