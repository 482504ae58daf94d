import AxeBuilder from "@axe-core/playwright";

/** What axe finds serious or worse in a part of the page, one line each. */
export async function seriousFaults(page, within = "body") {
  // The builder would load axe anew for each look, which takes longer than the look.
  const axeSource = (await page.evaluate(() => "axe" in window)) ? "void 0" : undefined;
  const { violations } = await new AxeBuilder({ page, axeSource })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .include(within)
    .analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`));
}
