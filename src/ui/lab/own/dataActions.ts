/** Opening a file of prompts in the page, and training on it. */
import { create } from "zustand";
import type { DataSettings } from "../../../../envs/data";
import { looksLikeData, readDataFile } from "../../../analysis/read/dataFile";
import { keepFile } from "../../../analysis/read/keptData";
import type { Config } from "../../../config";
import { missingData } from "../../../config/environment";
import { lab } from "../../state";
import { adoptData, useDataDraft } from "../../state/data";
import { closeDialog, openDialog } from "../../state/screen";
import { describeStorageError } from "../../state/storage/autosave";
import { readModels, useModels } from "../language/models";
import { loadOwn, useTab } from "./drafts";

/** The name of the file that is being read, or why the last one was refused. */
export const useDataReading = create<{ name?: string; refusal?: string }>(() => ({}));

/** A value of `undefined` leaves that choice to the lab. */
export function choose(patch: Partial<DataSettings>): void {
  const chosen = Object.entries({ ...useDataDraft.getState().chosen, ...patch });
  useDataDraft.setState({ chosen: Object.fromEntries(chosen.filter(([, value]) => value !== undefined)) });
}

export function chooseFile(digest?: string): void {
  useDataReading.setState({ refusal: undefined });
  useDataDraft.setState({ chosen: digest ? { "data.digest": digest } : {} });
}

/** A file that the open run lacks goes to that run. Any other is shown in the dialog. */
export async function openData(blob: Blob, name: string, as: "data" | "test" = "data"): Promise<void> {
  const reading = { name };
  useDataReading.setState(reading, true);
  try {
    const file = await readDataFile(blob, name);
    if (useDataReading.getState() !== reading) return;
    await keepFile(file);
    const lacking = missingData(lab.store.getState().experiment.config);
    adoptData([file]);
    useDataReading.setState({}, true);
    if (!lacking.some(({ digest }) => digest === file.digest))
      return as === "test" ? choose({ "data.testDigest": file.digest }) : chooseFile(file.digest);
    lab.say(`${name} has the rows that this run names.`);
    if (lacking.length === 1) closeDialog();
  } catch (error) {
    const refusal =
      error instanceof DOMException ? `${describeStorageError(error)}.` : (error as Error).message;
    if (useDataReading.getState() === reading) useDataReading.setState({ refusal }, true);
  }
}

/** Opens a file that was dropped on the page, if it holds prompts to train on. Gives whether it does. */
export async function offerData(blob: Blob, name: string): Promise<boolean> {
  if (!(await looksLikeData(blob, name))) return false;
  void openData(blob, name);
  useTab.setState({ tab: "data" });
  openDialog("own");
  return true;
}

/** Stops at step 0, where the panels show what the base model answers. A model that is not here yet is offered first. */
export async function tryOn(settings: Partial<Config>): Promise<void> {
  await readModels();
  const { "lm.model": model } = lab.store.getState().experiment.config;
  if (!loadOwn({ ...settings, "lm.model": model })) return;
  if (!useModels.getState().kept?.some(({ name, complete }) => name === model && complete))
    return openDialog("model");
  closeDialog();
  lab.admit();
}
