import { arm, FAILURE_ARMS, IDENTICAL, meanOver } from "./failures";
import { freshSeeds, trainArms } from "./runs";
import { table, withInterval, withRange } from "./tables";

/** StarPO-S against StarPO, which is what `echo-trap` trains with, over each run's last 100 steps. */
export async function starpo(): Promise<string> {
  const arms = { plain: FAILURE_ARMS.echo, stabilised: arm("echo-trap", ["algorithm=starpo-s"]) };
  const runs = await trainArms(arms, freshSeeds(20));
  const measures = {
    "Identical groups": IDENTICAL,
    Entropy: "probe/entropy",
    "True claims": "probe/grounded",
    Success: "val/success",
  };
  const rows = Object.entries(measures).map(([name, key]) => {
    const [plain, stabilised] = [runs.plain, runs.stabilised].map((each) =>
      each.map((run) => meanOver(run, key, 100)),
    );
    return [name, withRange(plain), withRange(stabilised), withInterval(stabilised, plain)];
  });
  return table(["Measure", "StarPO", "StarPO-S", "Difference [95% interval]"], rows);
}
