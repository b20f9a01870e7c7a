// Draws what joins the lanes: an arrow for a message, and a tie for a collective.
import { knotTime, messageAt, messages, ties, tieTimes } from "./data.js";
import { ALARM } from "./lanes.js";

/** @import { View } from "./view.js" */
/** @typedef {{x1: number, y1: number, x2: number, y2: number}} Line */

// More than these would hide the lanes.
export const MOST_ARROWS = 600;
export const MOST_TIES = 120;

/** From the edge of one lane to the edge of the other.
 * @param {View} view @param {number} index @returns {Line} */
function lineOf(view, index) {
  const { sent, flight, from, to, isLost } = messageAt(index);
  const edge = view.bar / 2;
  const x1 = view.x(sent);
  const x2 = isLost ? x1 + 24 : view.x(sent + flight);
  if (from === to) return { x1, y1: view.y(from) - edge - 6, x2, y2: view.y(to) - edge };
  const inset = Math.sign(to - from) * (view.pitch - view.bar < 10 ? 0 : edge);
  return { x1, y1: view.y(from) + inset, x2, y2: view.y(to) - inset };
}

/** @param {CanvasRenderingContext2D} pen @param {Line} line
 * @param {boolean} isLost @param {number} width */
export function drawArrow(pen, { x1, y1, x2, y2 }, isLost, width) {
  const angle = Math.atan2(y2 - y1, x2 - x1);
  const head = 4 + 3 * width;
  pen.strokeStyle = pen.fillStyle = isLost ? ALARM : "#111";
  pen.lineWidth = width;
  pen.setLineDash(isLost ? [4, 3] : []);
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x2, y2);
  pen.stroke();
  pen.setLineDash([]);
  pen.beginPath();
  pen.moveTo(x2, y2);
  for (const side of [-0.4, 0.4])
    pen.lineTo(x2 - head * Math.cos(angle + side), y2 - head * Math.sin(angle + side));
  pen.fill();
}

/** @param {CanvasRenderingContext2D} pen @param {number[][]} points @param {number} radius */
export function drawTie(pen, points, radius) {
  pen.strokeStyle = pen.fillStyle = "#6b1f4d";
  pen.lineWidth = radius / 2;
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
  for (const [x, y] of points) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

/** @param {View} view @param {number[]} knots */
function pointsOf(view, knots) {
  const points = [];
  for (let i = 0; i < knots.length; i += 2)
    points.push([view.x(knotTime(knots[i], knots[i + 1])), view.y(knots[i])]);
  return points;
}

/** Returns how many of each lie in view. `chosen` is a message to stress, or -1.
 * @param {CanvasRenderingContext2D} pen @param {View} view @param {number} chosen */
export function drawLinks(pen, view, chosen) {
  const isRoomy = view.pitch > 16;
  const collectives = tieTimes.within(view.from, view.to, MOST_TIES);
  if (collectives.count <= MOST_TIES)
    for (const index of collectives.found)
      drawTie(pen, pointsOf(view, ties[index].knots), isRoomy ? 3 : 1.5);
  const arrows = messages.within(view.from, view.to, MOST_ARROWS);
  const width = arrows.count > 100 ? 0.6 : 1.2;
  for (const index of arrows.count <= MOST_ARROWS ? arrows.found : []) {
    const { isLost, tag } = messageAt(index);
    const line = lineOf(view, index);
    drawArrow(pen, line, isLost, index === chosen ? 2.6 : width);
    if (isLost && view.pitch > 40 && arrows.count <= 100)
      pen.fillText(`tag ${tag}`, line.x1 + 18, line.y1 + Math.sign(line.y2 - line.y1) * 14);
  }
  return { messageCount: arrows.count, collectiveCount: collectives.count };
}

/** The message whose arrow is under a point, or -1.
 * @param {View} view @param {number} x @param {number} y */
export function arrowAt(view, x, y) {
  const { count, found } = messages.within(view.from, view.to, MOST_ARROWS);
  let nearest = -1;
  let least = 4;
  for (const index of count <= MOST_ARROWS ? found : []) {
    const { x1, y1, x2, y2 } = lineOf(view, index);
    const [dx, dy] = [x2 - x1, y2 - y1];
    const along = Math.max(0, Math.min(1, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy)));
    const distance = Math.hypot(x1 + along * dx - x, y1 + along * dy - y);
    if (distance < least) [nearest, least] = [index, distance];
  }
  return nearest;
}
