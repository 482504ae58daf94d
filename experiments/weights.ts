// Rebuilds the shipped base policies: `npm run weights [-- NAME...]`. The same bytes come out every time.
import { writeFile } from "node:fs/promises";
import { baseFile, buildBase, SHIPPED } from "../src/train/run/base";

const wanted = process.argv.slice(2);
const chosen = SHIPPED.filter(
  (config) => wanted.length === 0 || wanted.some((name) => baseFile(config).startsWith(name)),
);
if (chosen.length === 0) {
  console.error(`No base policy matches. They are ${SHIPPED.map(baseFile).join(", ")}.`);
  process.exitCode = 1;
}
for (const config of chosen) {
  const bytes = await buildBase(config);
  await writeFile(new URL(`../public/base/${baseFile(config)}`, import.meta.url), bytes);
  console.log(`${baseFile(config)}: ${(bytes.length / 4).toLocaleString("en")} weights`);
}
