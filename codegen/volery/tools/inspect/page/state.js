// What the user has chosen, and what the source last said. Choices that are worth a step of Back are in the address.

export const PAGE_SIZE = 50;
export const ITEMS_SHOWN = 16;

export const chosen = {
  id: "0", // the scene
  path: null, // the field that is plotted
  group: {}, // nothing, or one of `query`, `table`, `system` and `parent`
  search: "",
  offset: 0,
  tick: null, // the present
  side: 0,
  difference: 0,
  systems: "all",
  system: null, // the one that is unfolded
  editing: null, // the reference that is being typed
  folds: new Map(), // path: whether it is open, if the user has said
  pages: new Map(), // path of an array: the first item shown
};

/** By name, the last replies. One that failed has `error`. */
export const known = { trouble: null, refusal: null };

export const isLive = () => known.status?.kind === "live";
export const isPair = () => known.status?.kind === "pair";
export const canEdit = () => isLive() && chosen.tick === null && (!known.trouble || known.trouble.trouble === "stalled");
export const shownTick = () => chosen.tick ?? known.status.tick;

/** Sends "draw" when there is something new to show, and "choice" when there may be something new to ask. */
export const events = new EventTarget();
export const draw = () => events.dispatchEvent(new Event("draw"));

export function choose(changes = {}) {
  Object.assign(chosen, changes);
  draw();
  events.dispatchEvent(new Event("choice"));
}

export function visit(changes) {
  const isStep = "id" in changes && changes.id !== chosen.id;
  if (isStep) {
    chosen.pages.clear();
    known.refusal = chosen.editing = null;
  }
  choose(changes);
  history[isStep ? "pushState" : "replaceState"](null, "", address(chosen.id, chosen.path));
}

export const address = (id, path) => `#${new URLSearchParams({ id, ...(path && { path }) })}`;

export function followAddress() {
  const told = new URLSearchParams(location.hash.slice(1));
  choose({ id: /^\d+$/.test(told.get("id")) ? told.get("id") : "0", path: told.get("path") });
}

/** A search goes on from one group to another, but would hide the children that were asked for. */
export const browse = (group) => choose({ group, offset: 0, ...(group.parent > 0 && { search: "" }) });
