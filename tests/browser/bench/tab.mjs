// A tab with the page in it. Every time is taken inside the tab, and ends when what was waited for is painted.

/** @typedef {import("@playwright/test").Page} Page */

/** Runs in the tab, before the page does. */
function addInstruments() {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const instruments = {
    /** @param {string} selector */
    text: (selector) => document.querySelector(selector)?.textContent,
    /** @param {() => unknown} holds */
    async until(holds) {
      await new Promise((done, fail) => {
        setTimeout(fail, 200_000, new Error(`This never came to hold: ${holds}`));
        const observer = new MutationObserver(() => holds() && done(observer.disconnect()));
        observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      });
      await painted();
      return performance.now();
    },
    /** The main thread's tasks of over 50 ms. */
    longTasks: /** @type {number[]} */ ([]),
  };
  new PerformanceObserver((list) => instruments.longTasks.push(...list.getEntries().map((it) => it.duration))).observe({
    type: "longtask",
  });
  const firstPicture = instruments.until(() => document.querySelector("[aria-label=Cluster] [role=option]"));
  return Object.assign(window, { bench: { ...instruments, firstPicture } }).bench;
}

/** @typedef {ReturnType<typeof addInstruments>} Instruments */

export class Tab {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * In a profile of its own, so with nothing cached or stored.
   * @param {import("@playwright/test").Browser} browser
   * @param {string} url
   */
  static async open(browser, url) {
    const viewport = { width: 1440, height: 900 };
    const page = await browser.newPage({ viewport, reducedMotion: "reduce", serviceWorkers: "block" });
    page.setDefaultTimeout(240_000);
    await page.addInitScript(addInstruments);
    await page.goto(url, { waitUntil: "commit" });
    return new Tab(page);
  }

  /**
   * @template Input, Output
   * @param {(given: [Instruments, any]) => Output} work
   * @param {Input} [input]
   */
  async inside(work, input) {
    const instruments = await this.page.waitForFunction(() => Reflect.get(window, "bench"), null, { polling: 50 });
    return this.page.evaluate(work, /** @type {any} */ ([instruments, input]));
  }

  /** Waits until the run and its findings are complete, and the address is written. */
  async settle() {
    await this.page.locator(".tools", { hasText: /(No|\d+) finding/ }).waitFor();
    await this.page.waitForTimeout(1200);
  }

  /** The longest task since the last call, or 0 if none was over 50 ms. */
  longestTask() {
    return this.inside(([{ longTasks }]) => Math.max(0, ...longTasks.splice(0)));
  }

  /**
   * Drops a file on the page. Gives the time until another run is drawn and computed to its end.
   * @param {string} name
   * @param {string} text
   */
  run(name, text) {
    return this.inside(
      async ([bench, { name, text }]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        const end = () => document.querySelector(".scrubber")?.getAttribute("aria-valuemax");
        const [before, start] = [end(), performance.now()];
        document.querySelector("main")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        return (await bench.until(() => end() !== before && bench.text(".run-status") === "")) - start;
      },
      { name, text },
    );
  }

  /**
   * Acts, and gives the time from the event until the text of `selector` is another.
   * @param {string} event
   * @param {string} selector
   * @param {() => Promise<unknown>} act
   */
  async time(event, selector, act) {
    await this.inside(
      ([bench, { event, selector }]) => {
        const before = bench.text(selector);
        const acted = new Promise((done) => addEventListener(event, done, { once: true, capture: true }));
        const answered = bench.until(() => bench.text(selector) !== before);
        Object.assign(bench, { timed: acted.then(async ({ timeStamp }) => (await answered) - timeStamp) });
      },
      { event, selector },
    );
    await act();
    return this.inside(([bench]) => /** @type {Promise<number>} */ (Reflect.get(bench, "timed")));
  }

  /**
   * Clicks the timeline, and gives the time until that moment is drawn.
   * @param {number} share of the run
   */
  async seek(share) {
    const { x = 0, y = 0, width = 0 } = (await this.page.locator(".scrubber").boundingBox()) ?? {};
    return this.time("pointerdown", ".caption", () => this.page.mouse.click(x + share * width, y + 8));
  }

  /**
   * Plays, and counts the display's frames that show a new moment.
   * @param {number} seconds
   */
  async play(seconds) {
    await this.page.locator(".play").click();
    const rate = await this.inside(async ([, seconds]) => {
      const moment = () => document.querySelector(".scrubber")?.getAttribute("aria-valuenow");
      const nextFrame = () => /** @type {Promise<number>} */ (new Promise(requestAnimationFrame));
      let [pictures, last] = [0, moment()];
      const start = await nextFrame();
      while ((await nextFrame()) - start <= seconds * 1000) {
        pictures += Number(moment() !== last);
        last = moment();
      }
      return pictures / seconds;
    }, seconds);
    await this.page.locator(".play").click();
    return rate;
  }

  /** At rest, the worker that holds the run is the oldest on the fast engine. */
  engine() {
    const worker = this.page.workers().find((worker) => worker.url().endsWith("fast.js"));
    if (!worker) throw new Error("The page is not on its fast engine.");
    return worker;
  }

  /** Gives a function that tells for how long the engine has worked since its last call. */
  async watchEngine() {
    const worker = this.engine();
    await worker.evaluate(`{
      self.busy = 0;
      const timed = (work) => (event) => { const start = performance.now(); work(event); busy += performance.now() - start; };
      const later = setTimeout;
      self.setTimeout = (work, delay) => later(timed(work), delay);
      self.onmessage = timed(self.onmessage);
    }`);
    return async () => Number(await worker.evaluate("[busy, (busy = 0)][0]"));
  }

  /** In bytes. It never shrinks. */
  async engineMemory() {
    return Number(
      await this.engine().evaluate("import(location).then((it) => it.initSync().memory.buffer.byteLength)"),
    );
  }
}
