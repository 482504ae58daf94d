import { useEffect, useMemo } from "react";
import { keptFiles } from "../../../analysis/read/keptData";
import { dataTask, type DataTask } from "../../../config/dataTask";
import type { DataFile } from "../../../config/registry";
import { useRegistry } from "../../state";
import { adoptData, useDataDraft } from "../../state/data";

export interface DraftTask {
  readonly data?: DataFile;
  readonly test?: DataFile;
  /** Absent if nothing can be trained on, and then `error` says why if there is a file. */
  readonly task?: DataTask;
  readonly error?: string;
}

/** What the dialog's files and choices come to. */
export function useDataTask(): DraftTask {
  const { chosen } = useDataDraft();
  const { dataFiles } = useRegistry();
  const { "data.digest": ofData, "data.testDigest": ofTest } = chosen;
  const [data, test] = [ofData, ofTest].map((wanted) => dataFiles.find(({ digest }) => digest === wanted));
  useEffect(() => {
    const absent = [!data && ofData, !test && ofTest].flatMap((digest) => digest || []);
    keptFiles(absent).then(adoptData, () => undefined);
  }, [data, test, ofData, ofTest]);
  return useMemo(() => {
    if (!data) return {};
    try {
      const given = test ? chosen : { ...chosen, "data.testFile": "", "data.testDigest": "" };
      return { data, test, task: dataTask(data, test, { given }) };
    } catch (error) {
      return { data, test, error: (error as Error).message };
    }
  }, [data, test, chosen]);
}
