// Drives a headless Chromium through its DevTools protocol, on a pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

export class Chromium {
  /** Scripts' errors, dialogs, and requests for anything but a page itself. @type {string[]} */
  complaints = [];
  /** @type {Map<number | string, (message: any) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #page = "";
  /** @type {string | undefined} */
  #session;
  #process;

  /** @param {string} folder For the browser's own files. */
  constructor(folder) {
    this.#process = spawn(
      "chromium",
      [
        ...["--headless", "--remote-debugging-pipe", `--user-data-dir=${folder}`, "--no-first-run"],
        ...["--disable-gpu", "--disable-background-networking", "--disable-component-update"],
        ...["--disable-sync", "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND"],
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
      { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] },
    );
  }

  async start(width = 1280, height = 800) {
    let held = "";
    const input = /** @type {import("node:stream").Readable} */ (this.#process.stdio[4]);
    input.setEncoding("utf8").on("data", (text) => {
      const messages = (held + text).split("\0");
      held = messages.pop() ?? "";
      for (const message of messages) this.#receive(JSON.parse(message));
    });
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const target = await this.send("Target.attachToTarget", { targetId, flatten: true });
    this.#session = target.sessionId;
    for (const domain of ["Page", "Runtime", "Network", "Log"]) await this.send(`${domain}.enable`);
    const screen = { width, height, deviceScaleFactor: 1, mobile: false };
    await this.send("Emulation.setDeviceMetricsOverride", screen);
    return this;
  }

  /** @param {any} message */
  #receive(message) {
    const { id, method, params } = message;
    this.#waiting.get(id ?? method)?.(message);
    if (
      /exceptionThrown|javascriptDialogOpening/.test(method) ||
      (method === "Log.entryAdded" && params.entry.level === "error") ||
      (method === "Network.requestWillBeSent" && params.request.url !== this.#page)
    )
      this.complaints.push(JSON.stringify(params));
  }

  /** @param {number | string} key The id of a request, or the name of an event. */
  #expect(key) {
    return new Promise((fulfil) => this.#waiting.set(key, fulfil));
  }

  /** @param {string} method */
  async send(method, params = {}) {
    const id = ++this.#lastId;
    const output = /** @type {import("node:stream").Writable} */ (this.#process.stdio[3]);
    output.write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
    const { result, error } = await this.#expect(id);
    if (error || result.exceptionDetails) throw new Error(JSON.stringify(error ?? result));
    return result;
  }

  /** Once the page has drawn what is due. @param {string} expression */
  async evaluate(expression) {
    const { result } = await this.send("Runtime.evaluate", {
      expression: `new Promise(requestAnimationFrame).then(async () => (${expression}))`,
      awaitPromise: true,
      returnByValue: true,
    });
    return result.value;
  }

  /** @param {string} path */
  async open(path) {
    const loaded = this.#expect("Page.loadEventFired");
    this.#page = pathToFileURL(resolve(path)).href;
    await this.send("Page.navigate", { url: this.#page });
    await loaded;
  }

  /** @param {string} type @param {number} x @param {number} y */
  mouse(type, x, y, more = {}) {
    return this.send("Input.dispatchMouseEvent", { type, x, y, ...more });
  }

  /** @param {string} path */
  async screenshot(path) {
    await this.evaluate("0");
    const { data } = await this.send("Page.captureScreenshot");
    writeFileSync(path, Buffer.from(data, "base64"));
  }

  async close() {
    this.#session = undefined;
    this.send("Browser.close");
    await once(this.#process, "exit");
  }
}
