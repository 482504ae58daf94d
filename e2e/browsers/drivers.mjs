// Starts Firefox and WebKit under WebDriver. Playwright drives only its own builds of them.
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { WebDriver } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

function program(names, remedy) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on the PATH. ${remedy}`);
  return path;
}

async function startFirefox(downloads) {
  const options = new firefox.Options()
    .setBinary(program(["firefox", "firefox-esr"], "Debian's package is firefox-esr."))
    .addArguments("-headless")
    .setPreference("browser.download.folderList", 2)
    .setPreference("browser.download.dir", downloads)
    .setPreference("browser.download.alwaysOpenPanel", false)
    .setPreference("browser.download.viewableInternally.enabledTypes", "");
  const geckodriver = program(["geckodriver"], "conda-forge and Mozilla's releases have it.");
  const driver = firefox.Driver.createSession(options, new firefox.ServiceBuilder(geckodriver).build());
  /** Firefox saves the file for real. */
  async function downloaded(extension, click) {
    await click();
    return driver.wait(async () => {
      const files = await readdir(downloads);
      const file = files.find((name) => name.endsWith(extension));
      const bytes =
        file && !files.some((name) => name.endsWith(".part")) && (await readFile(join(downloads, file)));
      return bytes?.length > 0 && bytes;
    }, 60_000);
  }
  return { driver, downloaded };
}

async function startWebKit() {
  const webDriver = program(["WebKitWebDriver"], "Debian's package is webkit2gtk-driver.");
  if (!process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    throw new Error("WebKit needs a display. Without one, run: xvfb-run -a npm run test:browsers");
  const port = await findFreePort();
  const service = new DriverService(webDriver, { port, loopback: true, args: [`--port=${port}`] });
  const executor = new Executor(service.start().then((address) => new HttpClient(address)));
  const driver = WebDriver.createSession(executor, { browserName: "MiniBrowser" }, () => service.kill());
  /** This browser would ask where to save it, so the file is fetched from the link that the page clicks. */
  async function downloaded(extension, click) {
    await driver.executeScript(() => {
      window.saved = undefined;
      HTMLAnchorElement.prototype.click = async function () {
        const reader = new FileReader();
        reader.onload = () => (window.saved = { name: this.download, address: reader.result });
        reader.readAsDataURL(await (await fetch(this.href)).blob());
      };
    });
    await click();
    const { name, address } = await driver.wait(() => driver.executeScript(() => window.saved), 60_000);
    if (!name.endsWith(extension)) throw new Error(`The page offered ${name}, and no ${extension} file.`);
    return Buffer.from(address.split(",")[1], "base64");
  }
  return { driver, downloaded };
}

export const BROWSERS = { firefox: startFirefox, webkit: startWebKit };
