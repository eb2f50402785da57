// The page round the show: it loads the program, holds it back behind the flicker warning, and says what went wrong.
// The show and its controls are in C: see main.c.
"use strict";

const COUNTS = [5000, 10000, 20000, 50000, 100000, 200000];
// These are taken from the address, as in ?drones=8000&at=7. Others, such as a link's tracking, are not for us.
const OPTIONS = ["seed", "timeline", "prefab", "at", "from", "no-glow", "no-antialiasing", "no-lod", "debug-view"];
// A module with one function, which holds a SIMD instruction.
const SIMD_PROBE = Uint8Array.of(
  0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, // the header
  1, 5, 1, 0x60, 0, 1, 0x7b, // a type: () -> v128
  3, 2, 1, 0, // a function of that type
  10, 8, 1, 6, 0, 0x41, 0, 0xfd, 0x0f, 0x0b, // its code: i8x16.splat(0)
);
const OUT_OF_MEMORY = "The browser has too little memory for the show. Close some tabs, and try again.";

const element = (id) => document.getElementById(id);
const canvas = element("canvas");
const query = new URLSearchParams(location.search);

let program = null;
let errors = []; // that the program has printed since it started
let broken = false;

// Covers the show. `offer` is the way on: "loading", "choice", "reload" or none.
function showDoor(offer, problem = "") {
  if (broken) return;
  element("stage").toggleAttribute("inert", true);
  element("door").hidden = false;
  for (const id of ["loading", "choice", "reload"]) element(id).hidden = id !== offer;
  element("problem").textContent = problem;
  element("problem").hidden = !problem;
  document.title = "droneshow";
}

// For what the page cannot get over. The first cause stays on screen.
function giveUp(problem) {
  showDoor("reload", problem);
  broken = true;
}

function missingFeature() {
  const context = document.createElement("canvas").getContext("webgl2");
  if (!context) {
    return "The show needs WebGL 2, which this browser lacks or has switched off. " +
      "Switch on its graphics acceleration, or try another browser.";
  }
  if (!window.WebAssembly || !WebAssembly.validate(SIMD_PROBE)) {
    return "The show needs WebAssembly with SIMD, which this browser lacks or has switched off. Try a newer browser.";
  }
  if (location.protocol === "file:") {
    return "A browser does not load the show from a folder. Put the folder on a web server, as tools/web.sh does.";
  }
  return "";
}

function countBytes(count) {
  const bar = element("progress");
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  bar.value += count;
  element("loaded").textContent = `Loading: ${megabytes(bar.value)} of ${megabytes(bar.max)} MB`;
}

function downloadFailure(name, cause) {
  return new Error(`Could not download ${name} (${cause}). Check the connection, and try again.`);
}

async function download(name) {
  try {
    const response = await fetch(`${name}?v=${document.body.dataset.version}`);
    if (!response.ok) throw new Error(`status ${response.status}`);
    const reader = response.body.getReader();
    const parts = [];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      countBytes(part.value.length);
    }
    return new Blob(parts);
  } catch (error) {
    throw downloadFailure(name, error.message);
  }
}

function onFrame(drones, paused, byHand) {
  const count = drones.toLocaleString("en");
  if (element("count").textContent !== count) element("count").textContent = count;
  element("pause").setAttribute("aria-pressed", Boolean(paused));
  element("camera").hidden = !byHand;
}

function onContextLost() {
  giveUp("The browser took the graphics away from the page, as it may when a driver restarts or memory runs short.");
}

function onEnd(failed) {
  // The program may meet a lost context before its event comes, which then covers this message.
  showDoor("choice", failed ? `The show stopped: ${errors.join("\n")}` : "");
}

function printErr(line) {
  const error = /^(?:droneshow: |(.*?: ))error: (.*)/.exec(line);
  if (error) errors.push((error[1] ?? "") + error[2]);
  (error ? console.error : console.warn)(line);
}

async function load() {
  if (!window.createDroneshow) throw downloadFailure("droneshow.js", "it did not load");
  const [code, show] = await Promise.all([download("droneshow.wasm"), download("show.json")]);
  program = await createDroneshow({ wasmBinary: await code.arrayBuffer(), canvas, onFrame, onEnd, printErr });
  const files = JSON.parse(await show.text());
  for (const [path, text] of Object.entries(files)) {
    program.FS.createPath("/", path.slice(0, path.lastIndexOf("/")));
    program.FS.writeFile(path, text);
  }
}

function offerCounts() {
  const usual = matchMedia("(pointer: coarse)").matches ? 10000 : 20000;
  const asked = /^\d{1,8}$/.test(query.get("drones")) ? Number(query.get("drones")) : usual;
  for (const count of [...new Set([...COUNTS, asked])].sort((a, b) => a - b)) {
    element("drones").add(new Option(count.toLocaleString("en"), count, false, count === asked));
  }
}

function start(event) {
  event.preventDefault();
  const options = OPTIONS.filter((name) => query.has(name))
    .map((name) => (query.get(name) ? `--${name}=${query.get(name)}` : `--${name}`));
  errors = [];
  element("door").hidden = true;
  element("stage").toggleAttribute("inert", false);
  canvas.focus();
  program.callMain([`--drones=${element("drones").value}`, ...options]);
}

function pressButton(event) {
  const key = event.target.closest("button")?.dataset.key;
  if (key) canvas.dispatchEvent(new KeyboardEvent("keydown", { key }));
  // After a click the keys go on working. Someone who came here with Tab stays here.
  if (event.detail) canvas.focus();
}

function explain(error) {
  return /out of memory|allocat/i.test(error) ? OUT_OF_MEMORY : error.message ?? String(error);
}

async function main() {
  const missing = missingFeature();
  if (missing) return showDoor("", missing);
  offerCounts();
  element("card").addEventListener("submit", start);
  element("buttons").addEventListener("click", pressButton);
  element("reload").addEventListener("click", () => location.reload());
  element("fullscreen").hidden = !document.fullscreenEnabled;
  canvas.addEventListener("webglcontextlost", onContextLost);
  addEventListener("error", (event) => event.error && giveUp(`The show stopped: ${explain(event.error)}`));
  showDoor("loading");
  try {
    await load();
    showDoor("choice");
  } catch (error) {
    giveUp(explain(error));
  }
}

main();
