/** The ways to replace the open run. Each says why if it cannot, and then leaves the open run alone. */
import { definitionOf } from "../../config/environment";
import { InputError } from "../../config/errors";
import { readLink } from "../../formats/link";
import { checkFileSize, readRunFile } from "../../formats/runFile";
import { inScreenWords } from "../../config/screenWords";
import { describeStorageError } from "./storage/autosave";
import { autosave, lab, pageRegistry } from "./instance";
import { uniqueId } from "./platform";

/** Why it was not opened, or undefined if it was. */
export type Refusal = string | undefined;

async function refusalOf(open: () => unknown): Promise<Refusal> {
  try {
    await open();
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return inScreenWords(error.message, pageRegistry());
    if (error instanceof DOMException) return `${describeStorageError(error)}.`;
    return `The run cannot be opened. ${(error as Error).message}`;
  }
}

export function openLink(address: string): Promise<Refusal> {
  return refusalOf(() => {
    const { experiment, envVersion } = readLink(address, pageRegistry());
    const { title, version } = definitionOf(experiment.config);
    lab.begin(experiment);
    if (envVersion !== version)
      lab.say(`This link was made with another version of ${title}, so its curves will differ.`);
  });
}

export function openFile(file: Blob): Promise<Refusal> {
  return refusalOf(async () => {
    checkFileSize(file.size);
    const text = await file.text().catch(() => {
      throw new InputError("This file cannot be read.");
    });
    await lab.coordinator.resume(readRunFile(text, pageRegistry()));
  });
}

export function openSaved(id: string): Promise<Refusal> {
  return refusalOf(() => autosave.open(id, uniqueId()));
}
