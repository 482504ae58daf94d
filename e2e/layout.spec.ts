import { expect, test } from "@playwright/test";
import { seriousFaults } from "./support/axe";
import { arms, button, open, passes, playPast } from "./support/lab";

/** The page, and each part of it, whose content is larger than its box. A phrase's padding may overhang its line. */
function overflowing(
  page,
  selector = "html, .header_header, .panel, .app_details, .transport_transport, .transport_armBar, .says_episodeText",
) {
  return page
    .locator(selector)
    .evaluateAll((parts) =>
      parts
        .filter(
          (part) =>
            part.scrollHeight > part.clientHeight + 1 ||
            (part.scrollWidth > part.clientWidth + 1 && !part.matches(".says_episodeText")),
        )
        .map((part) => part.className || part.tagName),
    );
}

/** The heights of the plotting areas that are in sight, without their axes. */
const plots = (page) =>
  page.locator(".u-over:visible").evaluateAll((areas) => areas.map((area) => area.offsetHeight));

async function expectRoomyCharts(page) {
  await expect
    .poll(async () => (await plots(page)).filter((height) => height >= 110).length)
    .toBeGreaterThanOrEqual(3);
}

test("everything fits one screen, with roomy charts and whole names, for one arm, two and four", async ({
  page,
}) => {
  await open(page);
  await playPast(page, 2);
  const fits = async (episodes) => {
    await expect(page.getByRole("article")).toHaveCount(episodes);
    await expect.poll(() => overflowing(page), { timeout: 5000 }).toEqual([]);
    expect(await overflowing(page, ".transport_armChip span, .arm-name > span, .select-value")).toEqual([]);
    await expectRoomyCharts(page);
  };
  await fits(2);
  await page.getByRole("switch", { name: "Filter" }).click();
  await fits(2);
  await button(page, "Present").click();
  await fits(2);
  await button(page, "Stop presenting").click();
  await button(page, "Random control").click();
  await button(page, "Fork here").click();
  await fits(4);
  await page.setViewportSize({ width: 1920, height: 1080 });
  await fits(4);
});

test("on a short screen the controls are whole, and a message covers no panel", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 600 });
  await open(page);
  await page.getByRole("combobox", { name: "Environment" }).click();
  await page.getByRole("option", { name: /^Math/ }).click();
  const message = page.getByRole("region", { name: "Messages" }).getByRole("status");
  await message.hover();
  const { y, height } = await message.boundingBox();
  expect(y + height).toBeLessThanOrEqual((await page.getByRole("main").boundingBox()).y);
  await expect(page.locator(".transport_transport")).toBeInViewport({ ratio: 1 });
});

test("the second half of a double click does not move the slider that the first uncovers", async ({
  page,
}) => {
  await open(page);
  const slider = page.getByRole("slider", { name: "Entropy bonus" });
  const track = await page.locator(".slider", { has: slider }).boundingBox();
  await button(page, "Your own data, levels, arms or code").click();
  await page.getByRole("textbox", { name: "Levels" }).fill("#####\n#@$.#\n#####");
  const train = await button(page, "Train on these levels").boundingBox();
  const [x, y] = [track.x + track.width - 4, track.y + track.height / 2];
  expect(x > train.x && x < train.x + train.width && y > train.y && y < train.y + train.height).toBe(true);
  // A real mouse stamps its events itself, however long the page takes over the first click.
  const mouse = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  for (const [index, type] of ["mousePressed", "mouseReleased", "mousePressed", "mouseReleased"].entries()) {
    const event = {
      type,
      x,
      y,
      button: "left",
      clickCount: index < 2 ? 1 : 2,
      timestamp: start + 0.06 * index,
    };
    await mouse.send("Input.dispatchMouseEvent", event);
  }
  await passes(page, 2);
  await expect(slider).toHaveAttribute("aria-valuenow", "0.001");
  await expect(arms(page)).toHaveCount(1);
});

test("any chart or panel fills the window with one click, and Esc returns", async ({ page }) => {
  await open(page);
  const openers = page.getByRole("button", { name: /^Fill the window/ });
  await expect(openers).toHaveCount(8);
  for (const opener of await openers.all()) {
    await opener.click();
    const { width, height } = await page.locator("[data-enlarged]").boundingBox();
    expect(width).toBeGreaterThan(1200);
    expect(height).toBeGreaterThan(590);
    await expect(button(page, "Play")).toBeInViewport();
    await page.keyboard.press("Escape");
    await expect(openers).toHaveCount(8);
  }
});

test("in a presented lesson, the panel that it points at covers nothing", async ({ page }) => {
  await open(page);
  await button(page, "Lessons").click();
  await page.getByRole("menuitem").nth(1).click();
  await expectRoomyCharts(page);
  await button(page, "Present").click();
  await expect(page.getByRole("region", { name: "Why", exact: true })).toContainText("kept");
  await expect.poll(() => overflowing(page), { timeout: 5000 }).toEqual([]);
  await page.getByRole("figure", { name: "Success" }).hover();
  await button(page, "Stop presenting").click();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("nothing is wider than the screen, and Play and the switch stay in reach", async ({ page }) => {
    await open(page);
    await page.getByRole("figure", { name: "Success" }).scrollIntoViewIfNeeded();
    await expect(button(page, "Play")).toBeInViewport();
    await button(page, "Play").tap();
    await passes(page, 2);
    await page.getByRole("switch", { name: "Filter" }).tap();
    await expect(arms(page)).toHaveCount(2);
    await button(page, "Pause").tap();
    await expect(page.getByRole("article")).toHaveCount(2);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await page.setViewportSize({ width: 320, height: 640 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    const step = await page.getByTestId("step").boundingBox();
    const speed = await page.getByRole("combobox", { name: "Speed" }).boundingBox();
    expect(speed.x - step.x - step.width).toBeGreaterThan(6);
    expect(await seriousFaults(page)).toEqual([]);
  });
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious on the main screen or what it opens, in the ${colorScheme} theme`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await open(page);
    await playPast(page, 2);
    for (const key of ["f", "b", "b"]) await page.keyboard.press(key);
    await expect(page.getByRole("article")).toHaveCount(4);
    expect(await seriousFaults(page)).toEqual([]);

    const click = (name) => () => page.getByRole("button", { name }).first().click();
    const key = (name) => () => page.keyboard.press(name);
    const views = [
      [click(/^(true|false|generic):/), "What else could it have said?"],
      [click(/reasoning for board/), "Written for board"],
      [click(/^Live/), "trained in this tab"],
      [click(/^Diagnosis/), "Judged from the metrics"],
      [click("Edit the board"), "solved"],
      [click("Mechanism"), "Entropy gradient"],
      [click("Compare"), "Settings that differ"],
      [key("s"), "Number of seeds"],
      [key("m"), "True claims"],
      [key("?"), "Play or pause"],
    ];
    for (const [show, text] of views) {
      await show();
      await expect(page.getByRole("dialog")).toContainText(text);
      expect.soft(await seriousFaults(page, "[role=dialog]"), text).toEqual([]);
      await page.keyboard.press("Escape");
      await expect(page.getByRole("dialog")).toBeHidden();
    }
    await page.keyboard.press("p");
    await expect(page.getByRole("img", { name: "QR code of the link" })).toBeVisible();
    expect(await seriousFaults(page)).toEqual([]);
  });
}
