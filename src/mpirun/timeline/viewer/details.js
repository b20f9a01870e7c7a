// What the page says of the thing under the pointer.
import { lanes, messageAt, messages, run } from "./data.js";
import { asBytes, asTime, byId, counted, element } from "./format.js";
import { describeUnfinished } from "./lanes.js";

/** @import { Lane } from "./data.js" */
/** @import { View } from "./view.js" */
/** @typedef {(string | HTMLElement)[]} Lines */

const MOST_LISTED = 4;

/** @param {Lane} lane @param {number} span @param {string} prefix @returns {Lines} */
function whereIs(lane, span, prefix) {
  if (span >= lane.count) return [];
  const { call, location, source } = lane.site(span);
  const heading = `${prefix}${call}${location && ` at ${location}`}`;
  return source ? [heading, element("code", source)] : [heading];
}

/** @param {number} index @returns {Lines} */
export function describeMessage(index) {
  const { sent, flight, from, to, tag, bytes, isLost } = messageAt(index);
  const [sender, receiver] = [lanes[from], lanes[to]];
  return [
    `Message from rank ${sender.rank} to rank ${receiver.rank}`,
    `${asBytes(bytes)} with tag ${tag}, ${isLost ? "never received" : `received ${asTime(flight)} later`}`,
    ...whereIs(sender, sender.spanFrom(sent + 0.5), "Sent by "),
    ...(isLost ? [] : whereIs(receiver, receiver.spanFrom(sent + flight), "Received in ")),
  ];
}

/** @param {number} number Of the lane. @param {number} span */
function listMessages(number, span) {
  const [began, ended] = [lanes[number].began[span], lanes[number].ended[span]];
  const lines = [];
  for (const index of messages.within(began, ended, 100000).found) {
    const { sent, flight, from, to, tag, bytes, isLost } = messageAt(index);
    if (from === number && sent >= began)
      lines.push(`Sent ${asBytes(bytes)} to rank ${lanes[to].rank}, tag ${tag}`);
    if (to === number && !isLost && sent + flight <= ended)
      lines.push(`Received ${asBytes(bytes)} from rank ${lanes[from].rank}, tag ${tag}`);
  }
  return lines.length > MOST_LISTED + 1 ? [...lines.slice(0, MOST_LISTED), "and more"] : lines;
}

/** @param {number} number Of the lane. @param {number} span @returns {Lines} */
function describeCall(number, span) {
  const lane = lanes[number];
  const length = asTime(lane.ended[span] - lane.began[span]);
  const repeats = lane.repeats(span) > 1 ? `${counted(lane.repeats(span), "call")} in ` : "";
  return [
    ...whereIs(lane, span, ""),
    span < lane.finishedCount
      ? `Rank ${lane.rank}: ${repeats}${length}, from ${asTime(lane.began[span], 6)}`
      : `Rank ${lane.rank} was ${describeUnfinished(lane)}, for ${length}`,
    ...listMessages(number, span),
  ];
}

/** @param {number} number @returns {Lines} */
function describeRank(number) {
  const { host, began, ended, inMpi } = run.ranks[number];
  return [
    `Rank ${number}, on ${host}`,
    `${asTime(ended - began - inMpi)} computing and ${asTime(inMpi)} in MPI`,
  ];
}

/** @param {View} view @param {number} x @param {number} y @returns {Lines} */
export function describePoint(view, x, y) {
  const number = view.lane(y);
  const lane = lanes[number];
  if (!lane) return [];
  const time = view.time(x);
  if (time < view.from) return describeRank(lane.rank);
  if (Math.abs(y - view.y(number)) > view.bar / 2 + 1) return [];
  const slack = 3 / view.scale; // a short call is drawn wider than it is
  const next = lane.spanFrom(time);
  if (lane.began[next] <= time) return describeCall(number, next);
  if (time - lane.ended[next - 1] < slack) return describeCall(number, next - 1);
  if (lane.began[next] - time < slack) return describeCall(number, next);
  const rank = run.ranks[lane.rank];
  if (time < rank.began || time > rank.shownUntil) return [];
  const length = (lane.began[next] ?? rank.shownUntil) - (lane.ended[next - 1] ?? rank.began);
  return [
    `Rank ${lane.rank} computes for ${asTime(length)}`,
    ...(next > 0 ? whereIs(lane, next - 1, "After ") : []),
  ];
}

/** Beside the pointer. No lines hide it. @param {Lines} lines @param {MouseEvent} pointer */
export function showDetails(lines, { clientX, clientY }) {
  const box = byId("details");
  box.hidden = lines.length === 0;
  box.replaceChildren(
    ...lines.map((line) => (typeof line === "string" ? element("div", line) : line)),
  );
  box.style.left = "0";
  const below = clientY + 18;
  box.style.left = `${Math.max(0, Math.min(clientX + 14, innerWidth - box.offsetWidth - 20))}px`;
  box.style.top = `${below + box.offsetHeight < innerHeight ? below : clientY - box.offsetHeight - 8}px`;
}
