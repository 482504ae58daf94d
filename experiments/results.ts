// Reruns experiments and rewrites their tables in the docs: `npm run results [-- NAME...]`.
import { rm } from "node:fs/promises";
import { isMainThread } from "node:worker_threads";
import { algorithms } from "./algorithms";
import { rates } from "./claimRates";
import { collapse } from "./collapse";
import { compare } from "./compare";
import { control } from "./control";
import { reference } from "./reference";
import { confusion } from "./diagnosis";
import { starpo } from "./echo";
import { environments } from "./environments";
import { failures } from "./failures";
import { map } from "./map";
import { rewrite } from "./pages";
import { rollouts } from "./rollouts";
import { serveJobs, UNTIL_DONE } from "./runs";
import { speed } from "./speed";
import { cacheFolder } from "./studies";
import { swap } from "./swap";
import { transformer } from "./transformer";

/** Each experiment returns Markdown, which goes between `<!-- results:NAME -->` and `<!-- /results -->` of its page. */
const EXPERIMENTS: Record<string, { page: string; run(): Promise<string> }> = {
  collapse: { page: "results.md", run: collapse },
  control: { page: "results.md", run: control },
  algorithms: { page: "results.md", run: algorithms },
  compare: { page: "compare.md", run: compare },
  map: { page: "map.md", run: map },
  rates: { page: "reproducing.md", run: rates },
  swap: { page: "swapped-reasoning.md", run: swap },
  reference: { page: "reference.md", run: reference },
  environments: { page: "environments.md", run: environments },
  failures: { page: "failures.md", run: failures },
  starpo: { page: "failures.md", run: starpo },
  diagnosis: { page: "failures.md", run: confusion },
  rollouts: { page: "rollouts.md", run: rollouts },
  transformer: { page: "transformer.md", run: transformer },
  speed: { page: "speed.md", run: speed },
};

async function rerun(name: string): Promise<void> {
  const { page, run } = EXPERIMENTS[name];
  const markdown = await run();
  console.log(markdown);
  await rewrite(page, name, markdown);
}

if (isMainThread) {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(EXPERIMENTS);
  const unknown = names.find((name) => !Object.hasOwn(EXPERIMENTS, name));
  if (unknown) {
    console.error(`Unknown experiment "${unknown}". They are ${Object.keys(EXPERIMENTS).join(", ")}.`);
    process.exit(1);
  }
  for (const name of names) await rerun(name);
  await rm(cacheFolder(UNTIL_DONE), { recursive: true, force: true });
} else serveJobs();
