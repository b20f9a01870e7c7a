// Uses the pages that browser.sh has made as a person would: with the pointer and the keys.
import assert from "node:assert/strict";
import { Chromium } from "./chromium.mjs";

const browser = await new Chromium("chromium").start();

/** @param {string} name */
async function open(name) {
  await browser.open(`${name}.html`);
  if (process.env.SCREENSHOTS) await browser.screenshot(`${process.env.SCREENSHOTS}/${name}.png`);
}

/** What a reader sees of an element. @param {string} id @returns {Promise<string>} */
function textOf(id) {
  return browser.evaluate(`${byId(id)}.checkVisibility() ? ${byId(id)}.innerText : ""`);
}

/** @param {string} id */
function byId(id) {
  return `document.getElementById("${id}")`;
}

/** @param {string} id @returns {Promise<{x: number, y: number, width: number, height: number}>} */
function boxOf(id) {
  return browser.evaluate(`${byId(id)}.getBoundingClientRect().toJSON()`);
}

/** The points of the timeline that have a colour, to within `slack` in each channel.
 * @param {number} colour @returns {Promise<number[][]>} */
function pointsOf(colour, slack = 0) {
  return browser.evaluate(`(() => {
    const canvas = ${byId("timeline")}, { x, y } = canvas.getBoundingClientRect(), points = [];
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const differs = (i, c) => Math.abs(data[4 * i + c] - ((${colour} >> (16 - 8 * c)) & 255)) > ${slack};
    for (let i = 0; i < data.length / 4; i++)
      if (i % width > 80 && data[4 * i + 3] > 128 && ![0, 1, 2].some((c) => differs(i, c)))
        points.push([x + (i % width), y + Math.floor(i / width)]);
    return points;
  })()`);
}

/** Points at some of `points` in turn, until the details match.
 * @param {number[][]} points @param {RegExp} pattern */
async function expectDetails(points, pattern) {
  const seen = new Set();
  for (let i = 0; i < points.length && i < 200; i++) {
    const [x, y] = points[(i * 7919) % points.length];
    await browser.mouse("mouseMoved", x, y);
    const details = await textOf("details");
    if (pattern.test(details)) return;
    seen.add(details);
  }
  assert.fail(`none of ${points.length} points has ${pattern}: ${[...seen].join("\n\n")}`);
}

/** @param {string} id */
async function click(id) {
  const { x, y } = await boxOf(id);
  for (const type of ["mousePressed", "mouseReleased"])
    await browser.mouse(type, x + 5, y + 5, { button: "left", clickCount: 1 });
}

function picture() {
  return browser.evaluate(`${byId("timeline")}.toDataURL()`);
}

const [SENDRECV, ARROW, TIE, STRIPES] = [0x009e73, 0x111111, 0x6b1f4d, 0xffe3cf];

async function testRing() {
  await open("ring");
  assert.match(await textOf("outline"), /^4 ranks, .*, 4 messages$/);
  assert.match(await textOf("legend"), /computing[\s\S]*receive[\s\S]*message/);
  assert.equal((await textOf("ending")) + (await textOf("cap")), "");
  const { x, y } = await boxOf("matrix");
  await expectDetails([[x + 150, y + 30]], /^Rank 0 to rank 1\n4 B in 1 message$/);
}

async function testDetails() {
  await open("reply");
  const call = await pointsOf(SENDRECV);
  await expectDetails(
    call,
    /^MPI_Sendrecv at scenes\.c:\d+\nMPI_Sendrecv\(data, 1, MPI_INT, 1, 3,/,
  );
  await expectDetails(call, /\nSent 4 B to rank 1, tag 3\nReceived 8 B from rank 1, tag 4$/);
  await expectDetails(await pointsOf(ARROW, 4), /^Message from rank 1 to rank 0\n8 B with tag 4/);
}

async function testZoomAndPan() {
  await open("halo");
  await click("whole");
  assert.match(await textOf("showing"), /1,600 messages, 1 collective\. Zoom in/);
  const [whole, all] = [await picture(), await textOf("showing")];
  const { x, y, width } = await boxOf("timeline");
  await browser.mouse("mouseWheel", x + width / 2, y + 50, { deltaX: 0, deltaY: -960 });
  while ((await picture()) === whole); // the wheel's event is not awaited
  assert.notEqual(await textOf("showing"), all);
  const zoomed = await picture();
  await browser.mouse("mousePressed", x + 500, y + 50, { button: "left" });
  await browser.mouse("mouseMoved", x + 300, y + 50, { button: "left" });
  await browser.mouse("mouseReleased", x + 300, y + 50, { button: "left" });
  assert.notEqual(await picture(), zoomed);
  await browser.send("Input.dispatchKeyEvent", { type: "keyDown", key: "0" });
  assert.equal(await picture(), whole);
}

async function testOtherExamples() {
  await open("workers");
  assert.match(await textOf("sites"), /MPI_Recv\s+workers\.c:\d+\s+103\s/);
  assert.equal((await pointsOf(TIE)).length, 0);
  await open("pi");
  assert.ok((await pointsOf(TIE)).length > 100);
}

async function testFailures() {
  await open("deadlock");
  assert.match(await textOf("ending"), /in a deadlock[\s\S]*Should the tags match\?/);
  assert.match(await textOf("legend"), /message never received/);
  const stuck = `${process.env.STUCK_AT}\n.*\nRank 0 was stuck in MPI_Recv from rank 1, tag 20`;
  await expectDetails(await pointsOf(STRIPES), new RegExp(stuck));
  await open("crash");
  assert.match(await textOf("ending"), /rank 1 was killed by signal 11/);
  await expectDetails(await pointsOf(STRIPES), /Rank 0 was stopped in MPI_Sendrecv/);
}

async function testCap() {
  await open("capped");
  assert.match(await textOf("cap"), /first 2,000,000 events, and leaves out 400,003 more/);
  await click("whole");
  assert.match(await textOf("showing"), /499,999 messages/);
}

async function testNamesStayText() {
  await open("names");
  assert.equal(await textOf("command"), '<img src=x onerror=alert(1)>"& </script> \ufffd');
  assert.match(await textOf("sites"), /<img src=x onerror=alert\(1\)>"&\.c:4/);
  assert.match(await browser.evaluate(`${byId("sites")}.outerHTML`), /title="usleep.*alert/);
  assert.equal(await browser.evaluate("document.querySelectorAll('img, script').length"), 2);
}

try {
  await testRing();
  await testDetails();
  await testZoomAndPan();
  await testOtherExamples();
  await testFailures();
  await testCap();
  await testNamesStayText();
  assert.deepEqual(browser.complaints, []);
} finally {
  await browser.close();
}
