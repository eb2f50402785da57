// Describes elements, and brings the document in line with a description. Elements are kept where they can be, so
// that focus and scrolling survive a refresh. Strings only ever become text nodes or attribute values.

const SVG = "http://www.w3.org/2000/svg";

/** `h("button.primary", {onclick, key}, "text", child)`. Children that are null or false are left out. */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, ...[props?.class].flat()].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children };
}

export function render(parent, ...children) {
  const wanted = children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");
  const spare = Map.groupBy(parent.childNodes, (node) => node.identity);
  const nodes = wanted.map((child) => {
    const identity = child.tag ? `${child.tag} ${child.props.key ?? child.props.class?.split(" ")[0]}` : "text";
    const node = spare.get(identity)?.shift() ?? create(parent, child, identity);
    if (child.tag) update(node, child);
    else if (node.data !== String(child)) node.data = child;
    return node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
}

function create(parent, { tag }, identity) {
  const space = tag === "svg" ? SVG : parent.namespaceURI;
  return Object.assign(tag ? document.createElementNS(space, tag) : new Text(), { identity, props: {} });
}

function update(element, { props, children }) {
  for (const name of Object.keys({ ...element.props, ...props })) {
    const value = props[name];
    if (value === element.props[name] || ["key", "value", "checked"].includes(name)) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") for (const pair of Object.entries(value ?? {})) element.style.setProperty(...pair);
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  element.props = props;
  render(element, children);
  if ("checked" in props) element.checked = props.checked;
  if ("value" in props && !isHeld(element) && element.value !== String(props.value)) element.value = props.value;
}

// What has the focus belongs to the user, until `release` says that they are done with it.
const isHeld = (element) => element === document.activeElement && !element.released && element.type !== "range";
for (const type of ["focusin", "beforeinput", "pointerdown"]) {
  addEventListener(type, ({ target }) => (target.released = false), true);
}

export function release(element) {
  element.released = true;
}

/** What stands between backticks is set as code. */
export const prose = (text = "") => text.split("`").map((piece, place) => (place % 2 ? h("code", null, piece) : piece));

const ICONS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  left: "M10 3.5L5.5 8l4.5 4.5",
  right: "M6 3.5L10.5 8 6 12.5",
  down: "M3.5 6L8 10.5 12.5 6",
  rewind: "M8 3.5L3.5 8 8 12.5M13 3.5L8.5 8l4.5 4.5",
  end: "M4 3.5L8.5 8 4 12.5M12 3.5v9",
  close: "M4 4l8 8M12 4l-8 8",
  yes: "M3.5 8.5l3 3 6-7",
  no: "M4.5 8h7",
  plot: "M2 12l3.5-5 3 3L14 3.5",
  edit: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  theme: "M6.5 2.5a5.7 5.7 0 107 7 5.5 5.5 0 01-7-7z",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: ICONS[name] }));

/** One that is `off` keeps the focus, which a disabled one would drop. */
export function iconButton(name, label, action, { off = false, shortcut, ...props } = {}) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  const onclick = off ? null : () => action();
  return h("button.square", { "aria-label": label, "aria-disabled": off, title, onclick, ...props }, icon(name));
}

export function segments(label, choices, chosen, choose) {
  const one = ([value, text]) => h("button", { "aria-pressed": value === chosen, onclick: () => choose(value) }, text);
  return h("div.segments", { role: "group", "aria-label": label }, choices.map(one));
}

export function pager(what, offset, size, { total, exact = true }, go) {
  const [first, last] = [Math.min(offset + 1, total), Math.min(offset + size, total)];
  const [from, to, of] = [first, last, total].map((number) => number.toLocaleString("en"));
  return h("div.pager", null,
    h("span", null, `${from}–${to} of ${of}${exact ? "" : " or more"}`),
    iconButton("left", `Previous ${what}`, () => go(Math.max(0, offset - size)), { off: offset === 0 }),
    iconButton("right", `Next ${what}`, () => go(offset + size), { off: exact && last >= total }));
}
