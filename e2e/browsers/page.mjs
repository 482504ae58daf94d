// The lab as WebDriver sees it: by role and accessible name, whatever the layout.
import { Key } from "selenium-webdriver";

const PATIENCE_MS = 120_000;

/** Runs in the page. `name` is a pattern for the whole accessible name. */
function byRole(role, name) {
  const tags = { button: "button:not([role])", figure: "figure:not([role])" };
  const nameOf = (element) =>
    element.ariaLabel ??
    (
      element.ariaLabelledByElements?.[0] ??
      element.labels?.[0] ??
      element.querySelector("figcaption") ??
      element
    ).textContent;
  return [...document.querySelectorAll([`[role=${role}]`, tags[role] ?? []].flat().join())].find(
    (element) => element.checkVisibility() && new RegExp(`^(${name})$`).test(nameOf(element).trim()),
  );
}

export class Page {
  constructor(driver) {
    this.driver = driver;
  }

  until(condition, what) {
    return this.driver.wait(condition, PATIENCE_MS, `Waited in vain for ${what}.`, 50);
  }

  find(role, name) {
    return this.until(() => this.driver.executeScript(byRole, role, name), `the ${role} "${name}"`);
  }

  async click(role, name) {
    await (await this.find(role, name)).click();
  }

  press(key) {
    return this.driver
      .actions()
      .sendKeys(Key[key] ?? key)
      .perform();
  }

  /** Waits for the lab, and from then on notes the errors that nothing catches. */
  async ready() {
    await this.find("button", "Live.*");
    await this.driver.executeScript(() => {
      window.uncaught = [];
      addEventListener("error", ({ message }) => window.uncaught.push(message));
      addEventListener("unhandledrejection", ({ reason }) => window.uncaught.push(String(reason)));
    });
  }

  /** As a user does. WebDriver's own reload is a forced one in Firefox, which passes by the service worker. */
  async reload() {
    await this.driver.executeScript(() => void setTimeout(() => location.reload()));
    await this.until(async () => (await this.uncaught().catch(() => [])) === null, "the reload");
    await this.ready();
  }

  uncaught() {
    return this.driver.executeScript(() => window.uncaught);
  }

  step() {
    return this.driver.executeScript(() =>
      Number(document.querySelector("[data-testid=step]").textContent.replace(/\D/g, "")),
    );
  }

  /** Plays to `step` or a little further, and gives the step of the pause. */
  async playPast(step) {
    await this.click("button", "Play");
    await this.until(async () => (await this.step()) >= step, `step ${step}`);
    await this.click("button", "Pause");
    await this.find("button", "Play");
    return this.step();
  }

  /** What a chart reads out at the cursor, once it has a number for each arm. */
  readout(metric, arms) {
    return this.until(async () => {
      const values = await this.driver.executeScript(
        (figure) => [...figure.querySelectorAll("dd")].map((value) => parseFloat(value.textContent)),
        await this.find("figure", metric),
      );
      return values.filter(Number.isFinite).length === arms && values;
    }, `${arms} values of ${metric}`);
  }
}
