// Asks the source for all that the choices need, and asks again as the world moves on.
import { ITEMS_SHOWN, PAGE_SIZE, chosen, draw, events, isLive, isPair, known, shownTick } from "./state.js";
import { learnTable, tablesToLearn } from "./tables.js";

class Trouble extends Error {}

// The server waits long for most calls, since a large world may need that. The user should hear sooner.
const SILENCE = { trouble: "stalled", error: "The program does not answer yet. It may be busy, or at a breakpoint." };

function warnOfSilence() {
  known.trouble ??= SILENCE;
  draw();
}

/** A refusal is a reply with `error`. Trouble with the source as a whole is shown, and thrown. */
export async function call(request) {
  let reply;
  const alarm = isLive() && !known.trouble && !["step", "blame"].includes(request.call) && setTimeout(warnOfSilence, 2500);
  try {
    const response = await fetch("api", { method: "POST", body: JSON.stringify(request) });
    reply = response.ok ? await response.json() : { error: await response.text() };
    if (response.status === 403) reply.trouble = "lost";
  } catch {
    reply = { trouble: "ended", error: "volery inspect has ended. Run it again, and it opens a new page." };
  }
  clearTimeout(alarm);
  if (known.trouble === SILENCE) known.trouble = null;
  if (!reply.trouble) return reply;
  known.trouble = reply;
  draw();
  throw new Trouble();
}

const asked = new Map();

/** Has every reply asked for anew. */
export const forget = () => asked.clear();

/** Asks unless the same was asked at the same `moment`. The reply says what it answers, in `request`. */
async function load(name, request, moment) {
  const question = JSON.stringify([request, moment]);
  if (asked.get(name) === question) return;
  known[name] = { ...(await call(request)), request };
  asked.set(name, question);
  draw();
}

export function takeStatus(status) {
  if (status.attachment !== known.status?.attachment) {
    forget();
    chosen.tick = null;
    if ("table" in chosen.group) chosen.group = {};
  }
  const kept = status.history;
  if (chosen.tick !== null) {
    chosen.tick = status.paused && kept && chosen.tick < status.tick ? Math.max(chosen.tick, kept.first) : null;
  }
  Object.assign(known, { status, trouble: null });
}

async function loadEntity(view, moment) {
  const { id } = chosen;
  for (const side of isPair() ? [0, 1] : [0]) {
    const where = isPair() ? { side } : view;
    await load(`entity${side}`, { call: "entity", id, ...where }, moment);
    for (const [path, offset] of chosen.pages) {
      if (offset >= ITEMS_SHOWN) await load(`value${side} ${path}`, { call: "value", id, path, offset, ...where }, moment);
    }
  }
}

async function loadHistory(moment) {
  const { id, path } = chosen;
  if (!path || !known.status.history) return;
  await load("plot", { call: "plot", id, path }, known.status.paused ? known.status.tick : moment);
  if (known.status.paused) await load("blame", { call: "blame", id, path, tick: shownTick() });
}

/** Of many tables, the rest wait for the next refresh. */
async function loadTables(view) {
  const end = performance.now() + 300;
  for (const table of tablesToLearn()) {
    if (performance.now() > end) return;
    const id = (await call({ call: "entities", table: table.id, limit: 1, ...view })).items?.[0]?.id;
    const { alive, components } = id ? await call({ call: "entity", id, ...view }) : {};
    // The entity may have left the table between the two calls.
    if (!alive || !table.components.every((name) => components.some((each) => each.name === name))) continue;
    learnTable(table, components);
    draw();
  }
}

async function refresh() {
  const status = await call({ call: "status" });
  if (status.error) known.trouble = { trouble: "stalled", error: status.error };
  else takeStatus(status);
  draw();
  if (status.error) return;
  await load("description", { call: "describe" });
  const view = isPair() ? { side: chosen.side } : chosen.tick === null ? {} : { tick: chosen.tick };
  // The past and a snapshot stay as they are. Lists cost the program more than one entity does, and change less.
  const moves = isLive() && chosen.tick === null;
  const often = moves ? performance.now() : 0;
  const seldom = !moves ? 0 : status.paused ? `at ${status.tick}` : Math.floor(often / 1000);
  if (isPair()) {
    await load("differences", { call: "difference", offset: chosen.difference - (chosen.difference % PAGE_SIZE) });
    events.dispatchEvent(new Event("differences"));
  }
  await loadEntity(view, often);
  await loadHistory(often);
  const { group, search, offset, id } = chosen;
  await load("entities", { call: "entities", ...group, search, offset, limit: PAGE_SIZE, ...view }, seldom);
  await load("systems", { call: "systems", ...(id !== "0" && { id }), ...view }, seldom);
  await load("groups", { call: "groups", ...view }, seldom);
  await loadTables(view);
}

/** Runs what talks to the source. Trouble is on show already, so it only ends that. */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
  }
}

export async function keepFresh() {
  let hurried, wake;
  const hurry = () => {
    hurried = true;
    wake?.();
  };
  events.addEventListener("choice", hurry);
  document.addEventListener("visibilitychange", hurry);
  while (known.trouble?.trouble !== "ended") {
    hurried = false;
    const start = performance.now();
    document.body.classList.add("busy");
    await attempt(refresh).catch(reportError);
    document.body.classList.remove("busy");
    // Resting for longer than the calls took leaves a slow program most of its time.
    const least = known.trouble ? 400 : !isLive() ? 3000 : known.status.paused ? 600 : 150;
    const rest = Math.max(least, Math.min(2 * (performance.now() - start), known.trouble ? 0 : 3000));
    if (hurried) continue;
    await new Promise((resolve) => {
      wake = resolve;
      if (!document.hidden) setTimeout(resolve, rest);
    });
  }
}
