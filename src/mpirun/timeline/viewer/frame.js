// What surrounds the lanes: their names, the time axis, the overview and the legend.
import { KINDS, kindOfSite, lanes, messages, run, ties } from "./data.js";
import { asTime, byId, canvasById, element } from "./format.js";
import { ALARM, COMPUTING, drawShares, hatch, Raster } from "./lanes.js";
import { drawArrow, drawTie } from "./links.js";
import { AXIS, GUTTER, penFor, View } from "./view.js";

/** @param {CanvasRenderingContext2D} pen @param {View} view */
export function drawAxis(pen, view) {
  const least = 130 / view.scale;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
  const digits = 2 + Math.ceil(Math.log10(view.to / step));
  pen.fillStyle = "#555";
  pen.fillText("time →", 0, AXIS / 2 + 2);
  for (let tick = Math.ceil(view.from / step); tick * step < view.to; tick++) {
    const x = Math.round(view.x(tick * step));
    pen.fillStyle = "#e0e0e0";
    pen.fillRect(x, 8, 1, view.height);
    pen.fillStyle = "#555";
    pen.fillText(tick ? asTime(tick * step, digits) : "0: MPI_Init returns", x + 4, AXIS / 2 + 2);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {View} view */
export function drawNames(pen, view) {
  const every = Math.ceil(14 / view.pitch);
  view.visibleLanes().forEach(({ lane, y }) => {
    if (y < AXIS || (lane.rank + lane.number) % every) return;
    pen.fillStyle = lane.number ? "#555" : "#111";
    pen.fillText(lane.number ? "+ thread" : `rank ${lane.rank}`, 0, y + 1);
  });
}

/** A strip with the whole run, averaged over the lanes, and a box round the part in view. */
export class Overview {
  static HEIGHT = 26;
  whole = new View();

  /** @param {number} width */
  constructor(width) {
    this.whole.width = width;
    const raster = new Raster(width, Overview.HEIGHT);
    this.picture = document.createElement("canvas");
    const pen = penFor(this.picture, width, Overview.HEIGHT);
    pen.fillStyle = COMPUTING;
    const shown = run.ranks.reduce((latest, rank) => Math.max(latest, rank.shownUntil), 0);
    pen.fillRect(GUTTER, 2, this.whole.x(shown) - GUTTER, Overview.HEIGHT - 4);
    drawShares(raster, this.whole, lanes, Overview.HEIGHT - 2, Overview.HEIGHT - 4);
    raster.flush(pen);
    pen.fillStyle = "#555";
    pen.fillText("whole run", 0, Overview.HEIGHT / 2);
  }

  /** @param {View} view */
  draw(view) {
    const { whole } = this;
    const pen = penFor(canvasById("overview"), whole.width, Overview.HEIGHT);
    pen.drawImage(this.picture, 0, 0, whole.width, Overview.HEIGHT);
    const left = whole.x(view.from);
    const right = Math.max(whole.x(view.to), left + 4);
    pen.fillStyle = "#fff8";
    pen.fillRect(GUTTER, 0, left - GUTTER, Overview.HEIGHT);
    pen.fillRect(right, 0, whole.width - right, Overview.HEIGHT);
    pen.lineWidth = 2;
    pen.strokeRect(left, 1, right - left, Overview.HEIGHT - 2);
  }
}

/** Lists only what this run has. */
export function fillLegend() {
  /** @param {string} name @param {(pen: CanvasRenderingContext2D) => void} draw */
  const add = (name, draw) => {
    const sample = document.createElement("canvas");
    draw(penFor(sample, 24, 14));
    byId("legend").append(element("span", sample, name));
  };
  const computing = { name: "computing", colour: COMPUTING };
  for (const { name, colour } of [computing, ...KINDS.filter((_, i) => kindOfSite.includes(i))])
    add(name, (pen) => Object.assign(pen, { fillStyle: colour }).fillRect(0, 0, 24, 14));
  const line = { x1: 0, y1: 7, x2: 24, y2: 7 };
  if (messages.count) add("message", (pen) => drawArrow(pen, line, false, 1.2));
  if (run.messages.some((value, i) => i % 6 === 1 && value < 0))
    add("message never received", (pen) => drawArrow(pen, line, true, 1.2));
  const knots = [3, 21].map((x) => [x, 7]);
  if (ties.length) add("ranks in one collective", (pen) => drawTie(pen, knots, 3));
  if (lanes.some((lane) => lane.unfinished))
    add("call that never returned", (pen) => hatch(pen, ALARM, "#ffe3cf", 0, 24, 7, 14));
}
