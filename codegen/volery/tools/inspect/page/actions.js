// What the user can do to a running program, and moving through its history.
import { same } from "./format.js";
import { attempt, call, forget, takeStatus } from "./source.js";
import { choose, chosen, isLive, known, shownTick } from "./state.js";

/** A refusal is shown beside what has the path `where`. */
function command(request, where = null) {
  return attempt(async () => {
    const reply = await call(request);
    known.refusal = reply.error ? { where, text: reply.error } : null;
    if (reply.kind) takeStatus(reply);
    forget();
    choose();
  });
}

/** Edits go to the entity on show, which lags behind the chosen one by an answer. */
const edit = (request, where) => command({ ...request, id: known.entity0.request.id }, where);

export const setField = (path, value, row) => edit({ call: "set", path, value }, row);
export const addComponent = (component) => edit({ call: "add", component }, "add");
export const removeComponent = (component) => edit({ call: "remove", component }, component);

export function refuse(where, text) {
  known.refusal = { where, text };
  choose();
}

export function togglePause() {
  if (isLive()) command({ call: "pause", on: !known.status.paused });
}

/** Pauses first, or the tick would soon slide out of the history. `where` gives the tick once time stands still. */
export async function travel(where) {
  if (!known.status?.history) return;
  if (!known.status.paused) await command({ call: "pause", on: true });
  const tick = Math.max(known.status.history.first, where());
  choose({ tick: tick < known.status.tick ? tick : null });
}

/** Forwards from the present, it runs the program. */
export function move(ticks) {
  if (!isLive()) return;
  if (ticks > 0 && chosen.tick === null) command({ call: "step", ticks });
  else travel(() => shownTick() + ticks);
}

export const toPresent = () => choose({ tick: null });

/** The ticks in which the plotted field changed. */
export function changes() {
  const { first, values, request } = known.plot ?? {};
  if (!values || request.id !== chosen.id || request.path !== chosen.path) return [];
  return values.flatMap((value, place) => (place && !same(value, values[place - 1]) ? [first + place] : []));
}

export const previousChange = () => changes().findLast((tick) => tick < shownTick());
export const nextChange = () => changes().find((tick) => tick > shownTick());

export function toChange(find) {
  const tick = find();
  if (tick !== undefined) travel(() => tick);
}
