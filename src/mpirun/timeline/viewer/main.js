// Puts the page together, and answers the pointer and the keys.
import { describeMessage, describePoint, showDetails } from "./details.js";
import { asTime, byId, canvasById, counted } from "./format.js";
import { drawAxis, drawNames, fillLegend, Overview } from "./frame.js";
import { drawLanes, Raster } from "./lanes.js";
import { arrowAt, drawLinks, MOST_ARROWS, MOST_TIES } from "./links.js";
import { drawMatrix, fillHeading, fillSites } from "./summary.js";
import { AXIS, GUTTER, penFor, View } from "./view.js";

const timeline = canvasById("timeline");
const view = new View();
let chosenMessage = -1;
let isDrawDue = false;

/** @type {Raster} */
let raster;
/** @type {Overview} */
let overview;

function draw() {
  isDrawDue = false;
  const pen = penFor(timeline, view.width, view.height);
  drawAxis(pen, view);
  drawNames(pen, view);
  pen.save();
  pen.beginPath();
  pen.rect(GUTTER, AXIS, view.width, view.height);
  pen.clip();
  drawLanes(pen, raster, view);
  const { messageCount, collectiveCount } = drawLinks(pen, view, chosenMessage);
  pen.restore();
  overview.draw(view);

  const isDense = messageCount > MOST_ARROWS || collectiveCount > MOST_TIES;
  const parts = [asTime(view.to - view.from)];
  if (messageCount) parts.push(counted(messageCount, "message"));
  if (collectiveCount) parts.push(counted(collectiveCount, "collective"));
  byId("showing").textContent =
    `In view: ${parts.join(", ")}${isDense ? ". Zoom in to see each one." : ""}`;
}

function drawSoon() {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

function layOut() {
  const width = Math.max(320, document.body.clientWidth);
  overview = new Overview(width);
  view.fit(width, 0);
  overview.draw(view);
  const top = timeline.getBoundingClientRect().top + scrollY;
  view.fit(width, Math.max(320, Math.floor(innerHeight - top - 30)));
  byId("more").hidden = !view.hidesLanes;
  raster = new Raster(width, view.height);
  draw();
}

/** @param {PointerEvent} event */
function onPoint(event) {
  const before = chosenMessage;
  chosenMessage = arrowAt(view, event.offsetX, event.offsetY);
  if (chosenMessage !== before) drawSoon();
  showDetails(
    chosenMessage >= 0
      ? describeMessage(chosenMessage)
      : describePoint(view, event.offsetX, event.offsetY),
    event,
  );
}

/** @param {PointerEvent} press */
function onPress(press) {
  let last = press;
  timeline.setPointerCapture(press.pointerId);
  showDetails([], press);
  timeline.onpointermove = (event) => {
    view.moveBy(last.clientX - event.clientX);
    view.scrollBy(last.clientY - event.clientY);
    last = event;
    drawSoon();
  };
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  view.zoom(2 ** ((-event.deltaY * pixels) / 240), Math.max(GUTTER, event.offsetX));
  view.moveBy(event.deltaX * pixels);
  showDetails([], event);
  drawSoon();
}

/** @param {PointerEvent} event */
function onOverview(event) {
  if (!event.buttons) return;
  const length = view.to - view.from;
  view.show(overview.whole.time(event.offsetX) - length / 2, length);
  drawSoon();
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  "+": () => view.zoom(2),
  "=": () => view.zoom(2),
  "-": () => view.zoom(0.5),
  0: () => view.show(0, Number.POSITIVE_INFINITY),
  ArrowLeft: () => view.moveBy(-100),
  ArrowRight: () => view.moveBy(100),
  ArrowUp: () => view.scrollBy(-100),
  ArrowDown: () => view.scrollBy(100),
};

/** Returns whether the key means anything. @param {string} key */
function obey(key) {
  KEYS[key]?.();
  drawSoon();
  return key in KEYS;
}

timeline.onpointerdown = onPress;
timeline.onpointermove = onPoint;
timeline.addEventListener("lostpointercapture", () => {
  timeline.onpointermove = onPoint;
});
timeline.addEventListener("pointerleave", (event) => showDetails([], event));
timeline.addEventListener("wheel", onWheel, { passive: false });
timeline.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey && obey(event.key)) event.preventDefault();
});
byId("overview").onpointerdown = byId("overview").onpointermove = onOverview;
byId("whole").onclick = () => obey("0");
byId("closer").onclick = () => obey("+");
byId("farther").onclick = () => obey("-");
addEventListener("resize", layOut);

fillHeading();
fillLegend();
fillSites();
drawMatrix();
view.showOpening();
layOut();
