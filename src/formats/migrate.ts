/** What earlier releases stored, in today's form. Run files and the browser's database are both read through this. */
import { standardDeviation } from "simple-statistics";
import type { GroupRecord, GroupSummary, ProbeRecord, StepRecord } from "../messages/views";
import type { Stretch } from "./history";
import type { Checkpoint } from "../config/run";
import { checksumOf, decodeCheckpoint, type StoredCheckpoint } from "./storedCheckpoint";

type OlderGroup = Required<GroupRecord> & Partial<GroupSummary>;

interface OlderRecord {
  readonly groups: readonly OlderGroup[];
  readonly probe?: Omit<ProbeRecord, "step">;
}

export interface OlderStretch extends Omit<Stretch, "transcripts"> {
  readonly transcripts?: readonly (readonly [step: number, OlderRecord])[];
}

/** A group used to hold only its episodes and whether it was kept, so their rewards stand for its scores. */
function migrateGroup(group: OlderGroup): StepRecord["groups"][number] {
  const scores = group.episodes.map(({ reward }) => reward);
  const rewardStd = scores.every((score) => score === scores[0]) ? 0 : standardDeviation(scores);
  return { scores, rewardStd, rank: rewardStd, passesFilter: group.kept, ...group };
}

/** A record and its probe used not to name their step. */
export function migrateStretch({ transcripts = [], ...stretch }: OlderStretch): Stretch {
  return {
    ...stretch,
    transcripts: transcripts.map(([step, { groups, probe }]) => [
      step,
      { step, groups: groups.map(migrateGroup), probe: probe && { ...probe, step } },
    ]),
  };
}

/** CARL's phase used to lie beside the rest of a run's memory, and not among the methods' memories. */
export function migrateCheckpoint(checkpoint: Checkpoint): Checkpoint {
  const { phase, ...memory } = checkpoint.memory as { phase?: string };
  const methods = phase && { methods: { "rewardTerm/carl-coherence": { phase } } };
  return { ...checkpoint, memory: { ...methods, ...memory } };
}

/** A run file's checkpoint used to have no checksum, so its numbers are taken as they are. */
export function withChecksum({
  checksum,
  ...stored
}: Omit<StoredCheckpoint, "checksum"> & { checksum?: string }): StoredCheckpoint {
  return { ...stored, checksum: checksum ?? checksumOf(decodeCheckpoint(stored)) };
}
