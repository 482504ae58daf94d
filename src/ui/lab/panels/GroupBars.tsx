import type { ReactElement } from "react";
import type { GroupSummary } from "../../../messages/views";
import type { Ranking } from "./groups";
import styles from "./why.module.css";

/** A group with no spread still shows, as a stub this high out of 100. */
const STUB = 9;

/** A bar for each group's reward spread: filled if the update learns from it, and hollow if it is dropped. */
export function GroupBars({ ranking, filtering }: { ranking: Ranking; filtering: boolean }): ReactElement {
  const { sorted, kept, varying, cut } = ranking;
  const tallest = Math.max(...sorted.map(({ rewardStd }) => rewardStd)) || 1;
  const bars = (isKept: boolean): string =>
    sorted
      .map((group: GroupSummary, index) =>
        group.kept === isKept
          ? `M${index + 0.14} 100v${-STUB - ((100 - STUB) * group.rewardStd) / tallest}h.72V100Z`
          : "",
      )
      .join("");
  const cuts = cut !== undefined && cut < sorted.length;
  return (
    <>
      <div
        className={styles.groups}
        role="img"
        aria-label={`Rewards vary in ${varying} of ${sorted.length} groups, and ${kept} are kept.`}
      >
        <svg className={styles.groupsBars} viewBox={`0 0 ${sorted.length} 100`} preserveAspectRatio="none">
          <path className={styles.groupsKept} d={bars(true)} />
          <path className={styles.groupsDropped} d={bars(false)} />
        </svg>
        {cuts && (
          <div
            className={styles.groupsCut}
            data-on={filtering}
            style={{ left: `${(100 * cut) / sorted.length}%` }}
          />
        )}
      </div>
      <p className={styles.caption}>
        <span>
          {kept} of {sorted.length} kept
        </span>
        {cuts && (filtering ? cut > 0 && ", left of the cut" : `; the filter would keep ${cut}`)}
      </p>
    </>
  );
}
