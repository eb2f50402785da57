// Values as text, and back.

export const count = (number) => number.toLocaleString("en");
export const plural = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;

export function bytes(number) {
  const [size, unit] = [[2 ** 30, "GiB"], [2 ** 20, "MiB"]].find(([size]) => number >= size) ?? [2 ** 10, "KiB"];
  return `${Number((number / size).toFixed(1))} ${unit}`;
}

export const duration = (ms) => (ms >= 1 ? `${ms.toFixed(1)} ms` : `${(ms * 1000).toFixed(ms < 0.01 ? 1 : 0)} µs`);

/** As `volery snapshot` writes an id: its index, `v`, and its generation. */
export const entityName = (id) => `${BigInt(id) & 0xffffffffn}v${BigInt(id) >> 32n}`;

/** From that notation, or from a number as gdb prints it. Null if it is neither. */
export function parseEntity(text) {
  const [, index, generation] = /^(\d+)v(\d+)$/.exec(text) ?? [];
  if (index) return String((BigInt(generation) << 32n) + BigInt(index));
  return /^(\d+|0x[\da-f]+)$/i.test(text) ? String(BigInt(text)) : null;
}

/** With all the digits if `exact`, and otherwise as many as are easy to read. */
export function spell(value, exact = false) {
  if (value == null) return "none";
  if (Array.isArray(value)) return `[${value.map((each) => spell(each, exact)).join(", ")}]`;
  if (typeof value === "object") {
    return `{${Object.entries(value).map(([name, each]) => `${name}: ${spell(each, exact)}`).join(", ")}}`;
  }
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "number" || exact || Number.isInteger(value)) return String(value);
  return String(Number(Math.abs(value) < 1000 ? value.toPrecision(5) : value.toFixed(2)));
}

export function typeName({ kind, name, element, count: most }) {
  if (kind === "array") return `${typeName(element)}[${most ?? ""}]`;
  if (kind === "list") return `${typeName(element)}[..${most ?? ""}]`;
  if (kind === "optional") return `${typeName(element)}?`;
  return name ?? kind;
}

export function range({ min, above, max }) {
  if (min != null && max != null) return `${min} to ${max}`;
  return [min != null && `≥ ${min}`, above != null && `> ${above}`, max != null && `≤ ${max}`].filter(Boolean).join(", ");
}

/** The names of the parts of each kind of vector. */
export const PARTS = { vec2: "xy", vec3: "xyz", vec4: "xyzw", quat: "xyzw", color: "rgba" };

/** Whether a path is the other one, or leads into it. */
export const within = (path, outer) => path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
export const overlap = (one, other) => within(one, other) || within(other, one);
export const same = (one, other) => spell(one, true) === spell(other, true);
