// The browser's half of canvas.c, as an Emscripten library. It turns the canvas's events into those of
// render/surface.h. One finger acts as the left button; two zoom as the wheel does, and pan as the right button does.
mergeInto(LibraryManager.library, {
  $Canvas: {
    events: [],
    listeners: null, // an AbortController

    listen: function (canvas) {
      const KEY_DOWN = 3, KEY_UP = 4, BUTTON_DOWN = 5, BUTTON_UP = 6, MOVE = 7, DRAG = 8, WHEEL = 9;
      const LEFT = 1, RIGHT = 2, MIDDLE = 4;
      // Tab is left out, so that it still moves the focus, and so are the function keys, which are the browser's.
      const NAMED_KEYS = {
        Escape: 256, Enter: 257, Backspace: 259, Insert: 260, Delete: 261, ArrowRight: 262, ArrowLeft: 263,
        ArrowDown: 264, ArrowUp: 265, PageUp: 266, PageDown: 267, Home: 268, End: 269,
      };
      const NOTCHES_PER_DOUBLING = 5.4; // at which rd_camera_control keeps the picture under the fingers
      const TAP_POINTS = 8; // a finger that moves less has only tapped

      let pointer = { x: 0, y: 0 };
      let held = 0;
      let tapping = false;
      const fingers = new Map();

      function on(name, answer) {
        canvas.addEventListener(name, answer, { passive: false, signal: Canvas.listeners.signal });
      }

      function post(type, event, { key = 0, buttons = 0, dx = 0, dy = 0 }) {
        const mods = (event.shiftKey ? 1 : 0) | (event.ctrlKey || event.metaKey ? 2 : 0) | (event.altKey ? 4 : 0);
        Canvas.events.push([type, key, event.repeat ? 1 : 0, buttons, mods, pointer.x, pointer.y, dx, dy]);
      }

      // A key is the character that the user's layout gives it. Where that is no Latin letter or digit, as for AZERTY's
      // digits and for Cyrillic, its place on the keyboard counts.
      function keyOf(event) {
        const place = /^(?:Digit(\d)|Key([A-Z]))$/.exec(event.code);
        const isAscii = /^[ -~]$/.test(event.key);
        if (place && place[1]) return place[1].charCodeAt(0);
        if (isAscii) return event.key.toUpperCase().charCodeAt(0);
        return place ? place[2].charCodeAt(0) : NAMED_KEYS[event.key];
      }

      function answerKey(type, event) {
        const key = keyOf(event);
        if (!key) return;
        if (!event.ctrlKey && !event.metaKey && !event.altKey) event.preventDefault();
        post(type, event, { key });
      }

      // A second mouse button comes as a move, so each event is compared with what was held.
      function hold(event, buttons) {
        for (const button of [LEFT, RIGHT, MIDDLE]) {
          if ((held ^ buttons) & button) post(buttons & button ? BUTTON_DOWN : BUTTON_UP, event, { buttons: button });
        }
        held = buttons;
      }

      function moveTo(event, to, buttons) {
        const dx = to.x - pointer.x, dy = to.y - pointer.y;
        pointer = to;
        if (dx || dy) post(buttons ? DRAG : MOVE, event, { buttons, dx, dy });
      }

      function distance(a, b) {
        return Math.hypot(a.x - b.x, a.y - b.y);
      }

      function moveFinger(event, to) {
        const from = fingers.get(event.pointerId);
        if (!from || (tapping && distance(from, to) < TAP_POINTS)) return;
        tapping = false;
        fingers.delete(event.pointerId);
        const other = fingers.values().next().value;
        fingers.set(event.pointerId, to);
        pointer = from;
        if (!other) return moveTo(event, to, LEFT);
        // The point between two fingers moves half as far as one does.
        moveTo(event, { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }, RIGHT);
        const spread = Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1);
        post(WHEEL, event, { dy: NOTCHES_PER_DOUBLING * Math.log2(spread) });
      }

      function answerFinger(event, at) {
        if (event.type === "pointermove") return moveFinger(event, at);
        if (event.type !== "pointerdown") {
          fingers.delete(event.pointerId);
        } else if (fingers.size < 2) {
          fingers.set(event.pointerId, at);
          tapping = fingers.size === 1;
          pointer = at;
        }
        hold(event, fingers.size ? LEFT : 0);
      }

      function answerPointer(event) {
        const at = { x: event.offsetX, y: event.offsetY };
        if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
        if (event.pointerType === "touch") return answerFinger(event, at);
        if (event.type !== "pointercancel") moveTo(event, at, held);
        // A drag that began elsewhere is not ours.
        hold(event, canvas.hasPointerCapture(event.pointerId) ? event.buttons & (LEFT | RIGHT | MIDDLE) : 0);
      }

      on("keydown", (event) => answerKey(KEY_DOWN, event));
      on("keyup", (event) => answerKey(KEY_UP, event));
      for (const name of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) on(name, answerPointer);
      on("contextmenu", (event) => event.preventDefault());
      on("wheel", (event) => {
        event.preventDefault();
        // A pinch on a touchpad comes as a wheel with Control held, in small steps.
        const notch = [event.ctrlKey ? 30 : 100, 3, 1][event.deltaMode];
        post(WHEEL, event, { dx: -event.deltaX / notch, dy: -event.deltaY / notch });
      });
    },
  },

  rd_canvas_open__deps: ["$Canvas", "$GL"],
  rd_canvas_open: function () {
    // The canvas only receives finished pictures.
    const context = GL.createContext(Module["canvas"], {
      majorVersion: 2, alpha: false, depth: false, antialias: false, powerPreference: "high-performance",
    });
    if (!context) return 0;
    Canvas.events = [];
    Canvas.listeners = new AbortController();
    Canvas.listen(Module["canvas"]);
    return context;
  },

  rd_canvas_close__deps: ["$Canvas"],
  rd_canvas_close: function () {
    Canvas.listeners.abort();
  },

  rd_canvas_fit: function (width, height, scale) {
    const canvas = Module["canvas"];
    const box = canvas.getBoundingClientRect();
    const across = Math.max(Math.round(box.width * devicePixelRatio), 1);
    const down = Math.max(Math.round(box.height * devicePixelRatio), 1);
    // Setting a size clears the canvas, even if it is the same.
    if (canvas.width !== across) canvas.width = across;
    if (canvas.height !== down) canvas.height = down;
    HEAP32[width >> 2] = across;
    HEAP32[height >> 2] = down;
    HEAPF32[scale >> 2] = devicePixelRatio;
  },

  rd_canvas_next_event__deps: ["$Canvas"],
  rd_canvas_next_event: function (members) {
    const event = Canvas.events.shift();
    if (event) HEAPF32.set(event, members >> 2);
    return Boolean(event);
  },

  rd_canvas_set_clipboard: function (text) {
    if (!navigator.clipboard) return false;
    navigator.clipboard.writeText(UTF8ToString(text)).catch((error) => console.warn(error.message));
    return true;
  },

  rd_canvas_is_fullscreen: function () {
    return Boolean(document.fullscreenElement);
  },

  // The whole page, so that its buttons stay. A browser may refuse, and the page then stays as it is.
  rd_canvas_set_fullscreen: function (fullscreen) {
    if (!document.fullscreenEnabled) return;
    (fullscreen ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(() => {});
  },
});
