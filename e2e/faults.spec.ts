import { expect, test } from "@playwright/test";
import { plainCurve } from "./support/cli";
import { button, curves, open, passes, pause, playPast, shownStep, SMALL } from "./support/lab";

test("a hidden tab trains on, a suspended one resumes, and so does a dead worker", async ({
  page,
  context,
}) => {
  await page.addInitScript(() => {
    const lock = { release: async () => (document.body.dataset.awake = "no") };
    navigator.wakeLock.request = async () => ((document.body.dataset.awake = "yes"), lock);
  });
  await open(page);
  await button(page, "Play").click();
  await expect(page.locator("body")).toHaveAttribute("data-awake", "yes");

  // A headless tab is never really hidden, so this one gets the worst of it: timers and frames that never come.
  const show = await page.evaluateHandle(() => {
    const { setTimeout, setInterval, requestAnimationFrame } = window;
    const setHidden = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    Object.assign(window, { setTimeout: () => 0, setInterval: () => 0, requestAnimationFrame: () => 0 });
    setHidden(true);
    return () => {
      Object.assign(window, { setTimeout, setInterval, requestAnimationFrame });
      setHidden(false);
    };
  });
  await expect(page.locator("body")).toHaveAttribute("data-awake", "no");
  await passes(page, (await shownStep(page)) + 10);
  await show.evaluate((call) => call());
  await expect(page.locator("body")).toHaveAttribute("data-awake", "yes");

  const session = await context.newCDPSession(page);
  for (const state of ["frozen", "active"]) await session.send("Page.setWebLifecycleState", { state });
  await passes(page, (await shownStep(page)) + 3);

  await page
    .workers()
    .find((worker) => worker.url().includes("/arm-"))
    .evaluate(() => void setTimeout(close));
  await expect(page.getByText(/A training worker stopped.*checkpoint at step/).first()).toBeVisible();
  await passes(page, (await shownStep(page)) + 3);
  const last = await pause(page);
  await expect(page.locator("body")).toHaveAttribute("data-awake", "no");
  expect((await curves(page))["No filter"]).toEqual(plainCurve(last));
});

test("a diverging rate pauses, explains, and goes back to the last good checkpoint", async ({ page }) => {
  await open(page, {
    ...SMALL,
    arms: [{ ...SMALL.arms[0], changes: [{ step: 5, path: "learningRate", value: 5 }] }],
  });
  await button(page, "Play").click();
  await expect(page.getByRole("alert").filter({ hasText: "diverged at step 5" })).toContainText(
    "Try a “Learning rate” below 5",
  );
  await button(page, "Go back to step 4").click();
  const last = await playPast(page, 8);
  expect((await curves(page))["No filter"]).toEqual(plainCurve(last));
});

test("with storage blocked, the page says so and still trains and exports", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  });
  await open(page);
  const last = await playPast(page, 2);
  await expect(page.getByText(/this run is not being saved/)).toBeVisible();
  expect((await curves(page))["No filter"]).toHaveLength(last + 1);
});
