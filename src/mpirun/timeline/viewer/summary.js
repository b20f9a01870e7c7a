// What is said of the whole run: the heading, the traffic matrix and the costliest calls.
import { duration, lanes, run } from "./data.js";
import { showDetails } from "./details.js";
import { asBytes, asTime, byId, canvasById, counted, element } from "./format.js";
import { clamp, penFor } from "./view.js";

const VERDICTS = {
  success: "",
  deadlock: "The job ended in a deadlock.",
  timeout: "The job reached its time limit.",
  failure: "The job failed.",
};

export function fillHeading() {
  document.title = `${run.command} – mpi-lite timeline`;
  byId("command").textContent = run.command;
  const hosts = new Set(run.ranks.map((rank) => rank.host)).size;
  const where = hosts > 1 ? ` on ${counted(hosts, "host")}` : "";
  const sent = run.traffic.reduce((sum, [, , count]) => sum + count, 0);
  byId("outline").textContent =
    `${counted(run.ranks.length, "rank")}${where}, ${asTime(duration)}, ${counted(sent, "message")}`;

  byId("crowded").hidden = !run.isCrowded;

  const hasStripes = lanes.some((lane) => lane.unfinished);
  byId("ending").hidden = run.ending === "success";
  byId("verdict").textContent =
    `${VERDICTS[run.ending]}${hasStripes ? " The striped calls never returned." : ""}`;
  byId("report").textContent = run.report;

  byId("cap").hidden = run.eventsLeftOut === 0;
  byId("cap").textContent =
    `The timeline has each rank's first ${counted(run.eventsPerRank, "event")}, and leaves out ` +
    `${run.eventsLeftOut.toLocaleString("en")} more. The totals below it cover the whole run.`;
}

export function fillSites() {
  for (const site of [...run.sites].sort((a, b) => b.time - a.time).slice(0, 10)) {
    const cells = [
      site.call,
      site.location,
      site.count.toLocaleString("en"),
      site.bytes ? asBytes(site.bytes) : "–",
      asTime(site.time),
    ];
    const row = element("tr", ...cells.map((cell) => element("td", cell)));
    row.title = site.source;
    byId("sites").append(row);
  }
}

const MATRIX_LEFT = 62;
const MATRIX_TOP = 20;

/** @param {number[]} pair A row of the run's traffic. */
function bytesOf([, , , direct, collective]) {
  return direct + collective;
}

/** @param {number[]} pair */
function describePair([from, to, count, direct, collective]) {
  return [
    `Rank ${from} to rank ${to}`,
    ...(count ? [`${asBytes(direct)} in ${counted(count, "message")}`] : []),
    ...(direct && !count ? [`${asBytes(direct)} through windows`] : []),
    ...(collective ? [`${asBytes(collective)} in collectives`] : []),
  ];
}

export function drawMatrix() {
  const size = run.ranks.length;
  const hasFigures = size <= 8;
  const across = hasFigures ? 60 : clamp(Math.floor(448 / size), Math.min(1, 1024 / size), 28);
  const down = hasFigures ? 26 : across;
  const canvas = canvasById("matrix");
  const pen = penFor(canvas, MATRIX_LEFT + size * across + 40, MATRIX_TOP + size * down + 8);
  const most = run.traffic.reduce((bytes, pair) => Math.max(bytes, bytesOf(pair)), 0);
  pen.fillStyle = "#555";
  for (let rank = 0; rank < size; rank += 2 ** Math.max(0, Math.ceil(Math.log2(48 / across)))) {
    pen.fillText(`from ${rank}`, 0, MATRIX_TOP + (rank + 0.5) * down + 1);
    pen.fillText(`to ${rank}`, MATRIX_LEFT + rank * across + (hasFigures ? 17 : 0), MATRIX_TOP / 2);
  }
  pen.fillStyle = "#f4f4f4";
  pen.fillRect(MATRIX_LEFT, MATRIX_TOP, size * across, size * down);
  pen.textAlign = "center";
  const gap = across > 4 ? 1 : 0;
  for (const pair of run.traffic) {
    const [x, y] = [MATRIX_LEFT + pair[1] * across, MATRIX_TOP + pair[0] * down];
    const weight = Math.sqrt(bytesOf(pair) / (most || 1));
    pen.fillStyle = `hsl(205 70% ${86 - 58 * weight}%)`;
    pen.fillRect(x, y, across - gap, down - gap);
    pen.fillStyle = weight > 0.7 ? "#fff" : "#000";
    if (hasFigures) pen.fillText(asBytes(bytesOf(pair)), x + across / 2, y + down / 2);
  }
  byId("matrix-key").textContent = run.traffic.length
    ? `Darker is more, up to ${asBytes(most)}.`
    : "No data was sent.";

  const pairs = new Map(run.traffic.map((pair) => [`${pair[0]} ${pair[1]}`, pair]));
  canvas.onpointermove = (event) => {
    const from = Math.floor((event.offsetY - MATRIX_TOP) / down);
    const pair = pairs.get(`${from} ${Math.floor((event.offsetX - MATRIX_LEFT) / across)}`);
    showDetails(pair ? describePair(pair) : [], event);
  };
  canvas.onpointerleave = (event) => showDetails([], event);
}
