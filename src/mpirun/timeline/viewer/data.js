// The run, as page.c wrote it, and in the form that drawing needs. Times are in nanoseconds.
import { byId } from "./format.js";

/**
 * @typedef {object} Site
 * @property {string} call
 * @property {string} location
 * @property {string} source The text of that line.
 * @property {number} count
 * @property {number} bytes
 * @property {number} time
 *
 * @typedef {object} Rank
 * @property {string} host
 * @property {string} signal The one that killed it, or "".
 * @property {"unrecorded" | "finished" | "stopped"} state
 * @property {number} began
 * @property {number} ended
 * @property {number} inMpi
 * @property {number} shownUntil Before `ended` if its events were cut off.
 *
 * @typedef {object} WrittenLane
 * @property {number} rank
 * @property {number} number Among those of its rank.
 * @property {{awaits: "send" | "receive" | "", peer: number, tag: number}} [unfinished]
 *   Of the last span, if that call never returned.
 * @property {number[]} spans For each: the gap before it, its length, site and number of calls.
 *
 * @typedef {object} Run
 * @property {string} command
 * @property {string} report
 * @property {"success" | "deadlock" | "timeout" | "failure"} ending
 * @property {boolean} isCrowded A host has more ranks than cores.
 * @property {number} eventsPerRank
 * @property {number} eventsLeftOut
 * @property {Site[]} sites
 * @property {Rank[]} ranks
 * @property {WrittenLane[]} lanes
 * @property {number[]} messages For each: the time since the last was sent, its flight (-1 if it
 *   was never received), both lanes, its tag and size.
 * @property {number[][]} ties For each collective: a lane and a span for each of its ranks.
 * @property {number[][]} traffic From, to, messages, their bytes, and the bytes in collectives.
 */

/** @type {Run} */
export const run = JSON.parse(byId("data").textContent ?? "");

// Okabe and Ito's palette, whose colours stay apart for colour-blind readers. The first match counts.
export const KINDS = [
  { name: "send and receive", colour: "#009e73", ink: "#000", calls: /^MPI_I?sendrecv/i },
  { name: "send", colour: "#e69f00", ink: "#000", calls: /^MPIX?_(I?[bsr]?send|Start|Pready)/i },
  { name: "receive", colour: "#56b4e9", ink: "#000", calls: /^MPIX?_I?m?(recv|probe)/i },
  { name: "wait or test", colour: "#0072b2", ink: "#fff", calls: /^MPI_(Wait|Test|Request_get)/ },
  {
    name: "collective",
    colour: "#cc79a7",
    ink: "#000",
    calls: /^MPIX?_I?(barrier|bcast|gather|scatter|all[gtr]|neighbor|reduce(?!_local)|(ex)?scan)/i,
  },
  {
    name: "window or file",
    colour: "#f0e442",
    ink: "#000",
    calls: /^MPI_(Win_|File_|R?(put|get|(get_)?accumulate)(_c)?$|Fetch_and|Compare_and)/i,
  },
  { name: "other MPI call", colour: "#555555", ink: "#fff", calls: /(?:)/ },
];

export const kindOfSite = run.sites.map((site) => KINDS.findIndex((k) => k.calls.test(site.call)));

/** The first index below `count` at which `holds`, or else `count`.
 * @param {number} count @param {(index: number) => boolean} holds */
function firstWhere(count, holds) {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Lane {
  /** @param {WrittenLane} written */
  constructor({ rank, number, unfinished, spans }) {
    this.rank = rank;
    this.number = number;
    this.unfinished = unfinished;
    this.spans = spans;
    this.count = spans.length / 4;
    this.finishedCount = this.count - (unfinished ? 1 : 0);
    this.began = new Float64Array(this.count);
    this.ended = new Float64Array(this.count);
    /** For each span and kind, the time in the earlier spans of that kind. */
    this.totals = new Float64Array((this.count + 1) * KINDS.length);
    for (let i = 0, time = 0; i < this.count; i++) {
      this.began[i] = time += spans[4 * i];
      this.ended[i] = time += spans[4 * i + 1];
      const next = (i + 1) * KINDS.length;
      for (let at = next; at < next + KINDS.length; at++)
        this.totals[at] = this.totals[at - KINDS.length];
      this.totals[next + this.kind(i)] += spans[4 * i + 1];
    }
  }

  /** @param {number} span */
  site(span) {
    return run.sites[this.spans[4 * span + 2]];
  }

  /** @param {number} span */
  kind(span) {
    return kindOfSite[this.spans[4 * span + 2]];
  }

  /** @param {number} span */
  repeats(span) {
    return this.spans[4 * span + 3];
  }

  /** The first span that has not ended before `time`. @param {number} time */
  spanFrom(time) {
    return firstWhere(this.count, (span) => this.ended[span] >= time);
  }

  /** Fills `totals` with the time spent in each kind of call before `time`.
   * @param {number} time @param {Float64Array} totals */
  totalsUntil(time, totals) {
    const span = this.spanFrom(time);
    for (let kind = 0; kind < KINDS.length; kind++)
      totals[kind] = this.totals[span * KINDS.length + kind];
    if (span < this.count) totals[this.kind(span)] += Math.max(0, time - this.began[span]);
  }
}

/** Stretches of time, in the order of their beginnings. */
class Intervals {
  /** @param {Float64Array} began @param {Float64Array} ended */
  constructor(began, ended) {
    this.began = began;
    this.ended = ended;
    this.count = began.length;
    this.reach = ended.slice();
    for (let i = 1; i < this.count; i++) this.reach[i] = Math.max(ended[i], this.reach[i - 1]);
  }

  /** How many overlap a stretch, and the first `most` of those.
   * @param {number} from @param {number} to @param {number} most */
  within(from, to, most) {
    const end = firstWhere(this.count, (i) => this.began[i] > to);
    const found = [];
    let count = 0;
    for (let i = firstWhere(this.count, (at) => this.reach[at] >= from); i < end; i++)
      if (this.ended[i] >= from && count++ < most) found.push(i);
    return { count, found };
  }
}

export const lanes = run.lanes.map((written) => new Lane(written));

export const duration = lanes.reduce(
  (most, lane) => Math.max(most, run.ranks[lane.rank].ended, lane.ended[lane.count - 1] ?? 0),
  1000,
);

function readMessages() {
  const sent = new Float64Array(run.messages.length / 6);
  for (let i = 0, time = 0; i < sent.length; i++) sent[i] = time += run.messages[6 * i];
  return new Intervals(
    sent,
    sent.map((time, i) => time + Math.max(0, run.messages[6 * i + 1])),
  );
}

export const messages = readMessages();

/** @param {number} index */
export function messageAt(index) {
  const [, flight, from, to, tag, bytes] = run.messages.slice(6 * index, 6 * index + 6);
  return { sent: messages.began[index], flight, from, to, tag, bytes, isLost: flight < 0 };
}

/** Where a collective's tie meets a call: at its end, if it has one.
 * @param {number} lane @param {number} span */
export function knotTime(lane, span) {
  return (span < lanes[lane].finishedCount ? lanes[lane].ended : lanes[lane].began)[span];
}

export const ties = run.ties
  .filter((knots) => knots.length > 2)
  .map((knots) => {
    const tie = { knots, began: Number.POSITIVE_INFINITY, ended: 0 };
    for (let i = 0; i < knots.length; i += 2) {
      tie.began = Math.min(tie.began, knotTime(knots[i], knots[i + 1]));
      tie.ended = Math.max(tie.ended, knotTime(knots[i], knots[i + 1]));
    }
    return tie;
  })
  .sort((a, b) => a.began - b.began);

export const tieTimes = new Intervals(
  Float64Array.from(ties, (tie) => tie.began),
  Float64Array.from(ties, (tie) => tie.ended),
);

/** What a call that never returned was waiting for, as "from rank 1, tag 2". @param {Lane} lane */
export function awaitedBy({ unfinished }) {
  if (!unfinished?.awaits) return "";
  const peer = unfinished.peer < 0 ? "any rank" : `rank ${unfinished.peer}`;
  const tag = unfinished.tag < 0 ? "any tag" : `tag ${unfinished.tag}`;
  return `${unfinished.awaits === "send" ? "to" : "from"} ${peer}, ${tag}`;
}
