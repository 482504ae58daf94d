import { access, constants, mkdir } from "node:fs/promises";
import type { LanguageAgent } from "../agents/language/LanguageAgent";
import { writeFolder } from "../hub/node";
import { adapterFiles } from "../hub/peft";
import type { Config } from "../schema/config";
import { policyOf } from "../schema/config/environment";
import { InputError } from "../schema/errors";
import type { Run } from "../train/run/run";
import { refuseOverwrite } from "./overwrite";
import { onFile } from "./resume";

/** Makes the folder for `--adapter-out`, and finds out before training whether it can be used. */
export async function openAdapterOut(folder: string, config: Config): Promise<void> {
  if (folder.trim() === "") throw new InputError("--adapter-out must name a folder; it is empty.");
  if (!policyOf(config).pretrained)
    throw new InputError("--adapter-out needs a language model; add --model NAME or --preset lm-collapse.");
  await refuseOverwrite("--adapter-out", folder, [config["lm.model"], config["lm.adapter"]]);
  await onFile("write to", folder, async () => {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  });
}

export async function saveAdapter(folder: string, run: Run): Promise<void> {
  const { agent, config } = run.contextAt(Math.max(0, run.step));
  const { architecture, ...adapter } = await (agent as unknown as LanguageAgent).adapter();
  const files = adapterFiles(config["lm.model"], architecture, adapter);
  await onFile("write to", folder, () => writeFolder(folder, files));
}
