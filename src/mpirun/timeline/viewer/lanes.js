// Draws the calls. The work depends on the number of pixels, not on the number of calls.
import { awaitedBy, KINDS, run } from "./data.js";
import { clamp, GUTTER } from "./view.js";

/** @import { Lane } from "./data.js" */
/** @import { View } from "./view.js" */

export const COMPUTING = "#e6e6e6";
export const ALARM = "#b34700";
const COLUMN = 2; // pixels

/** As the four bytes of a pixel. @param {string} colour */
function pixelOf(colour) {
  const bytes = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
}

const KIND_PIXELS = KINDS.map((kind) => pixelOf(kind.colour));

/** Takes rectangles by the ten thousand, far faster than a canvas does. */
export class Raster {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.width = width;
    this.height = height;
  }

  /** @param {number} left @param {number} right @param {number} top @param {number} bottom
   * @param {number} pixel */
  fill(left, right, top, bottom, pixel) {
    const first = Math.max(GUTTER, Math.round(left));
    const end = Math.min(this.width, Math.round(right));
    const lastRow = Math.min(this.height, Math.round(bottom));
    for (let row = Math.max(0, Math.round(top)); row < lastRow; row++)
      for (let column = first; column < end; column++)
        this.pixels[row * this.width + column] = pixel;
  }

  /** Moves the picture to a canvas. @param {CanvasRenderingContext2D} pen */
  flush(pen) {
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.canvas, 0, 0);
    this.pixels.fill(0);
  }
}

/** Stacks up, in each column, the share of its time that `group` spent in each kind of call.
 * @param {Raster} raster @param {View} view @param {Lane[]} group
 * @param {number} bottom @param {number} height */
export function drawShares(raster, view, group, bottom, height) {
  const shares = new Float64Array(KINDS.length * Math.ceil((view.right - GUTTER) / COLUMN));
  for (const lane of group) {
    let before = new Float64Array(KINDS.length);
    let after = new Float64Array(KINDS.length);
    lane.totalsUntil(view.from, before);
    for (let x = GUTTER, at = 0; x < view.right; x += COLUMN) {
      lane.totalsUntil(view.time(x + COLUMN), after);
      for (let kind = 0; kind < KINDS.length; kind++) shares[at++] += after[kind] - before[kind];
      [before, after] = [after, before];
    }
  }
  const perNanosecond = (height * view.scale) / COLUMN / group.length;
  for (let x = GUTTER, at = 0; x < view.right; x += COLUMN) {
    for (let kind = 0, y = bottom; kind < KINDS.length; kind++) {
      const part = shares[at++] * perNanosecond;
      if (part > 0) raster.fill(x, x + COLUMN, y - part, y, KIND_PIXELS[kind]);
      y -= part;
    }
  }
}

/** The finished spans in view, unless they are too many to draw one by one.
 * @param {View} view @param {Lane} lane */
function distinctSpans(view, lane) {
  const first = lane.spanFrom(view.from);
  const end = Math.min(lane.spanFrom(view.to) + 1, lane.finishedCount);
  return end - first <= (view.right - GUTTER) / COLUMN ? { first, end } : null;
}

/** @param {Raster} raster @param {View} view @param {Lane} lane @param {number} y */
function drawLane(raster, view, lane, y) {
  const rank = run.ranks[lane.rank];
  const top = y - view.bar / 2;
  const bottom = top + view.bar;
  raster.fill(view.x(rank.began), view.x(rank.shownUntil), top, bottom, pixelOf(COMPUTING));
  const spans = distinctSpans(view, lane);
  if (!spans) return drawShares(raster, view, [lane], bottom, view.bar);
  for (let span = spans.first, drawn = 0; span < spans.end; span++) {
    const left = view.x(lane.began[span]);
    const right = view.x(lane.ended[span]);
    // A short call stays visible, and a long one apart from the next.
    const from = right - left > 6 ? Math.max(left, drawn) : left;
    drawn = right - left > 6 ? right - 1 : Math.max(right, left + COLUMN);
    raster.fill(from, drawn, top, bottom, KIND_PIXELS[lane.kind(span)]);
  }
}

/** Writes the first of `choices` that fits, and says whether any did.
 * @param {CanvasRenderingContext2D} pen @param {string[]} choices
 * @param {number} x @param {number} y @param {number} room @param {string} [backing] */
function writeFitting(pen, choices, x, y, room, backing) {
  const fitting = room > 30 && choices.find((text) => pen.measureText(text).width + 12 < room);
  if (!fitting) return false;
  if (backing) {
    const ink = pen.fillStyle;
    pen.fillStyle = backing;
    pen.fillRect(x + 3, y - 8, pen.measureText(fitting).width + 6, 16);
    pen.fillStyle = ink;
  }
  pen.fillText(fitting, x + 6, y + 1);
  return true;
}

/** @param {CanvasRenderingContext2D} pen @param {View} view @param {Lane} lane @param {number} y */
function labelSpans(pen, view, lane, y) {
  const { first, end } = distinctSpans(view, lane) ?? { first: 0, end: 0 };
  for (let span = first; span < end; span++) {
    const left = Math.max(GUTTER, view.x(lane.began[span]));
    const room = Math.min(view.right, view.x(lane.ended[span])) - left;
    if (room < 30) continue;
    const { call, location } = lane.site(span);
    pen.fillStyle = KINDS[lane.kind(span)].ink;
    writeFitting(pen, [`${call}  ${location}`, call, call.replace(/^MPI_/, "")], left, y, room);
  }
}

/** Stripes, so that the mark does not depend on its colour.
 * @param {CanvasRenderingContext2D} pen @param {string} colour @param {string} ground
 * @param {number} left @param {number} right @param {number} y @param {number} height */
export function hatch(pen, colour, ground, left, right, y, height) {
  const top = y - height / 2;
  pen.save();
  pen.beginPath();
  pen.rect(left, top, right - left, height);
  pen.fillStyle = ground;
  pen.fill();
  pen.clip();
  pen.beginPath();
  for (let x = left - height; x < right; x += 8) {
    pen.moveTo(x, top + height);
    pen.lineTo(x + height, top);
  }
  pen.rect(left, top, right - left, height);
  pen.strokeStyle = colour;
  pen.lineWidth = 2;
  pen.stroke();
  pen.restore();
}

/** @param {Lane} lane */
export function describeUnfinished(lane) {
  const how = run.ending === "deadlock" ? "stuck" : "stopped";
  return `${how} in ${lane.site(lane.count - 1).call} ${awaitedBy(lane)}`.trim();
}

/** Marks what was left out, a call that never returned, and how the rank ended.
 * @param {CanvasRenderingContext2D} pen @param {View} view @param {Lane} lane @param {number} y */
function markEnd(pen, view, lane, y) {
  const rank = run.ranks[lane.rank];
  /** @param {number} time */
  const place = (time) => clamp(view.x(time), GUTTER - 4, view.width + 4);
  /** @param {string} colour @param {string[]} choices @param {number} x @param {number} end */
  const write = (colour, choices, x, end) => {
    pen.fillStyle = colour;
    const left = Math.max(GUTTER, x);
    if (view.bar >= 14) writeFitting(pen, choices, left, y, end - left, "#fff");
  };
  const end = place(rank.ended);
  if (rank.state === "unrecorded") write("#555", ["no record of this rank"], GUTTER, view.right);
  else write("#777", ["still in MPI_Init"], GUTTER, place(rank.began));
  if (rank.shownUntil < rank.ended) {
    hatch(pen, "#ccc", "#fff", place(rank.shownUntil), end, y, view.bar);
    write("#555", ["left out"], place(rank.shownUntil), end);
  }
  if (lane.unfinished) {
    const left = place(lane.began[lane.count - 1]);
    const what = describeUnfinished(lane);
    hatch(pen, ALARM, "#ffe3cf", left, Math.max(end, left + 4), y, view.bar);
    write(ALARM, [`${what}, at ${lane.site(lane.count - 1).location}`, what], left, end);
  }
  if (rank.state !== "stopped" || lane.number > 0) return;
  pen.fillStyle = ALARM;
  pen.fillRect(end - 2, y - view.bar / 2, 3, view.bar);
  if (lane.unfinished || rank.shownUntil < rank.ended) return;
  const fate = rank.signal ? `killed (${rank.signal})` : "it ended";
  write(ALARM, [`outside MPI until ${fate}`], place(lane.ended[lane.count - 1] ?? rank.began), end);
}

/** @param {CanvasRenderingContext2D} pen @param {Raster} raster @param {View} view */
export function drawLanes(pen, raster, view) {
  const visible = view.visibleLanes();
  for (const { lane, y } of visible) drawLane(raster, view, lane, y);
  raster.flush(pen);
  for (const { lane, y } of visible) {
    if (view.bar >= 14) labelSpans(pen, view, lane, y);
    markEnd(pen, view, lane, y);
  }
}
