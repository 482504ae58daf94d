/** Brings the user's files of prompts into the page, whenever the open run names one that this browser keeps. */
import { create } from "zustand";
import type { DataSettings } from "../../../envs/data";
import { keptFiles } from "../../analysis/read/keptData";
import { dataSettingsOf, missingData } from "../../config/environment";
import { withDataFiles, withRegistry, type DataFile } from "../../config/registry";
import { preference } from "../kit/preferences";
import { lab } from "./instance";

/** What the dialog shows: the files by their digests, and the user's own choices of columns and grader. */
export const useDataDraft = preference<{ chosen: Partial<DataSettings> }>("dataDraft", { chosen: {} });

/** The files that the open run needs, once it is known that this browser has not got them. */
export const useLacking = create<{ files: ReturnType<typeof missingData> }>(() => ({ files: [] }));

export function adoptData(files: readonly DataFile[]): void {
  if (files.length === 0) return;
  const { experiment, registry: before, fault } = lab.store.getState();
  const registry = withDataFiles(before, files);
  const config = withRegistry(experiment.config, registry);
  const hadLacked = missingData(experiment.config).length > missingData(config).length;
  lab.coordinator.edit({ ...experiment, config }, { registry });
  if (!hadLacked || fault?.kind !== "failed") return;
  for (const session of lab.coordinator.sessions.values()) session.replaceWorker();
  lab.recover();
}

async function findData(): Promise<void> {
  const lacking = (): ReturnType<typeof missingData> => missingData(lab.store.getState().experiment.config);
  if (lacking().length > 0) adoptData(await keptFiles(lacking().map(({ digest }) => digest)).catch(() => []));
  useLacking.setState({ files: lacking() });
}

export function followData(): void {
  lab.store.subscribe(({ experiment: { config }, runId }, before) => {
    if (config !== before.experiment.config) void findData();
    if (runId === before.runId || !dataSettingsOf(config)) return;
    const chosen = Object.fromEntries(Object.entries(config).filter(([path]) => path.startsWith("data.")));
    useDataDraft.setState({ chosen });
  });
}
