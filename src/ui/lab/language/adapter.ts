import { zipSync } from "fflate";
import { readArchitecture } from "../../../hub/architecture";
import { adapterFolder } from "../../../hub/card";
import { keptFolder } from "../../../hub/store";
import { adapterShapeOf } from "../../../config/environment";
import { lab } from "../../state";
import { store } from "./models";

/** The selected arm's adapter after its last step, on its first seed. */
export async function adapterZip(): Promise<Blob> {
  const {
    experiment: { config, seed, arms },
    selected,
  } = lab.store.getState();
  const name = config["lm.model"];
  const session = lab.coordinator.sessions.get(selected);
  const [checkpoint] = session?.checkpoints.at(-1) ?? [];
  if (!session || !checkpoint) throw new Error("This arm has not finished a step yet.");
  if (config["lm.adapter"])
    throw new Error("This run began from another adapter, so use train --resume --adapter-out.");
  const manifest = await store.manifest(name);
  if (!manifest)
    throw new Error(`An adapter's layout comes from its model, and ${name} is not in this browser.`);
  const architecture = await readArchitecture(await keptFolder(store, name, manifest));
  const { changes } = arms.find(({ id }) => id === selected)!;
  const run = {
    config,
    seed,
    changes,
    step: checkpoint.step,
    reports: session.history.reports(checkpoint.step),
  };
  const files = adapterFolder(run, architecture, {
    shape: adapterShapeOf(config),
    weights: checkpoint.weights,
  });
  return new Blob([zipSync({ adapter: files }, { level: 0 }) as Uint8Array<ArrayBuffer>], {
    type: "application/zip",
  });
}
