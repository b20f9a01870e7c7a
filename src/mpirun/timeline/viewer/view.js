// Which part of the run is in view, and where that puts things on the canvas.
import { duration, lanes, messages, run, tieTimes } from "./data.js";

export const GUTTER = 72; // for the names of the lanes
export const AXIS = 26;
const MARGIN = 8;
const SHORTEST_VIEW = 200;
const LATEST = duration * 1.01;

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

export class View {
  from = 0;
  to = LATEST;
  width = 0;
  height = 0;
  pitch = 0; // from one lane to the next
  bar = 0; // the height of a lane's calls
  scroll = 0;

  /** @param {number} width @param {number} room The height that it may take. */
  fit(width, room) {
    this.width = width;
    this.pitch = clamp(Math.floor((room - AXIS) / lanes.length), 8, 76);
    this.bar = this.pitch - Math.max(2, Math.round((this.pitch - 10) * 0.65));
    this.height = Math.min(room, AXIS + this.pitch * lanes.length);
    this.scrollBy(0);
  }

  get right() {
    return this.width - MARGIN;
  }

  get hidesLanes() {
    return this.height < AXIS + this.pitch * lanes.length;
  }

  /** Pixels for each nanosecond. */
  get scale() {
    return (this.right - GUTTER) / (this.to - this.from);
  }

  /** @param {number} time */
  x(time) {
    return GUTTER + (time - this.from) * this.scale;
  }

  /** @param {number} x */
  time(x) {
    return this.from + (x - GUTTER) / this.scale;
  }

  /** The middle of a lane. @param {number} lane */
  y(lane) {
    return AXIS + (lane + 0.5) * this.pitch - this.scroll;
  }

  /** @param {number} y */
  lane(y) {
    return Math.floor((y - AXIS + this.scroll) / this.pitch);
  }

  visibleLanes() {
    const first = this.lane(AXIS);
    const end = Math.min(lanes.length, this.lane(this.height) + 1);
    return lanes.slice(first, end).map((lane, i) => ({ lane, y: this.y(first + i) }));
  }

  /** @param {number} from @param {number} length */
  show(from, length) {
    const shown = clamp(length, SHORTEST_VIEW, LATEST);
    this.from = clamp(from, 0, LATEST - shown);
    this.to = this.from + shown;
  }

  /** Keeps the time at `x` in place. @param {number} factor */
  zoom(factor, x = (GUTTER + this.right) / 2) {
    const length = clamp((this.to - this.from) / factor, SHORTEST_VIEW, LATEST);
    this.show(this.time(x) - (length * (x - GUTTER)) / (this.right - GUTTER), length);
  }

  /** @param {number} pixels */
  moveBy(pixels) {
    this.show(this.from + pixels / this.scale, this.to - this.from);
  }

  /** @param {number} pixels */
  scrollBy(pixels) {
    this.scroll = clamp(this.scroll + pixels, 0, AXIS + this.pitch * lanes.length - this.height);
  }

  /** As much as can be read at once: the middle of a long run, or the last steps of a failed one. */
  showOpening() {
    const links = messages.count >= tieTimes.count ? messages : tieTimes;
    const few = links === messages ? clamp(8 * lanes.length, 24, 200) : 12;
    if (run.ranks.some((rank) => rank.state === "stopped")) {
      const from = links.count > few ? links.began[links.count - few] : 0;
      const last = Math.max(lastStop(), links.reach[links.count - 1] ?? 0);
      this.show(from, last > from ? (last - from) * 1.7 : LATEST);
    } else if (links.count > 2 * few) {
      const first = (links.count - few) >> 1;
      this.show(links.began[first], links.began[first + few] - links.began[first]);
    }
  }
}

/** When the last call that never returned began, or 0. */
function lastStop() {
  return lanes.reduce(
    (latest, lane) => Math.max(latest, lane.unfinished ? lane.began[lane.count - 1] : 0),
    0,
  );
}

/** Sizes a canvas for the screen's resolution, so that it can be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function penFor(canvas, width, height) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = "12px sans-serif";
  pen.textBaseline = "middle";
  pen.textAlign = "left";
  return pen;
}
