// Numbers as text, and text as elements. Nothing in the page is ever parsed as HTML.

/** @param {number} value @param {string[]} units @param {number} digits */
function scaled(value, units, digits) {
  let unit = 0;
  while (value >= 999.5 * 1000 ** unit && unit < units.length - 1) unit++;
  return `${Number((value / 1000 ** unit).toPrecision(digits))} ${units[unit]}`;
}

/** @param {number} nanoseconds */
export function asTime(nanoseconds, digits = 3) {
  return scaled(Math.round(nanoseconds), ["ns", "µs", "ms", "s"], digits);
}

/** @param {number} bytes */
export function asBytes(bytes) {
  return scaled(bytes, ["B", "kB", "MB", "GB", "TB"], 3);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function canvasById(id) {
  return /** @type {HTMLCanvasElement} */ (byId(id));
}

/** @param {string} tag @param {...(string | Node)} content */
export function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}
