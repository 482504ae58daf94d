// Packs the package, installs it in a temporary folder, and does there what the manual says: `npm run test:package`.
// Arguments go to Vitest, so `npm run test:package -- -t guide.md` follows one page.
import { execSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "./build.mjs";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-user-"));
try {
  execSync(`npm pack --loglevel=error --pack-destination "${folder}"`, { cwd: ROOT, stdio: "inherit" });
  const [tarball] = readdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  execSync(`npm install --loglevel=error --no-audit --no-fund ./${tarball}`, {
    cwd: folder,
    stdio: "inherit",
  });

  const vitest = [
    join(ROOT, "node_modules/vitest/vitest.mjs"),
    "run",
    "--config",
    "tests/package/vitest.config.ts",
  ];
  const options = { cwd: ROOT, env: { ...process.env, USER_FOLDER: folder }, stdio: "inherit" };
  process.exitCode = spawnSync(process.execPath, [...vitest, ...process.argv.slice(2)], options).status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}
