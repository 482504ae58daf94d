// Files that hold one metric and are named after it: MLflow's store, and TensorBoard's CSV.
import { stemOf } from "../file";
import type { Mapping } from "../../read/cells";
import { keyInName, recognise } from "../keys";
import { UNUSED, type Collector } from "./collector";

/** MLflow's `timestamp value step`. */
const TRIPLE = /^\s*\d{10,}\s+(\S+)\s+(\d+)(?:\s|$)/;

/** The metric of such a file, and its run if the name has one. A name that says nothing leaves `column`. */
export function keyOfFile(file: string, column: string, mapping: Mapping): { key: string; run?: string } {
  if (recognise(column, mapping)) return { key: column };
  const stored = /^(?:.*\/)?metrics\/(.+)$/.exec(file)?.[1];
  if (stored && !/\.(csv|txt)$/i.test(stored)) return { key: stored };
  const [, run, tag = stemOf(file)] = /^run[-_](.*)[-_]tag[-_](.+)$/.exec(stemOf(file)) ?? [];
  const key = recognise(tag, mapping) ? tag : (keyInName(tag) ?? (run === undefined ? column : tag));
  return { key, run: run === "." ? undefined : run };
}

/** What reads the lines of a file of MLflow's store, if this is the head of one. */
export function mlflowLines(head: string, collector: Collector): ((line: string) => void) | undefined {
  if (!TRIPLE.test(head.slice(0, 200).trimStart().split("\n", 1)[0])) return undefined;
  const key = collector.key(keyOfFile(collector.file, "Value", collector.mapping).key);
  if (key === UNUSED) return () => {};
  const run = collector.addRun("MLflow metrics");
  return (line) => {
    const [, value, step] = TRIPLE.exec(line) ?? [];
    if (step !== undefined) {
      collector.begin(run, Number(step));
      collector.putText(key, value);
    } else if (line.trim() !== "") {
      collector.note("triple", (at) => `${at} is not a time, a value and a step, and was left out.`);
    }
  };
}
