import type { ReactElement } from "react";
import type { GroupSummary } from "../../schema/views";
import type { Ranking } from "./groups";

/** A group with no spread still shows, as a stub this high out of 100. */
const STUB = 9;
/** Past this share of the groups, the cut has room for one word only. */
const ROOM_FOR_WORDS = 0.6;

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
  return (
    <div
      className="groups"
      role="img"
      aria-label={`Rewards vary in ${varying} of ${sorted.length} groups, and ${kept} are kept.`}
    >
      <svg viewBox={`0 0 ${sorted.length} 100`} preserveAspectRatio="none">
        <path className="groups-kept" d={bars(true)} />
        <path className="groups-dropped" d={bars(false)} />
      </svg>
      {cut !== undefined && cut < sorted.length && (
        <div
          className="groups-cut"
          data-on={filtering}

          style={{ left: `${(100 * cut) / sorted.length}%` }}
        >
          <span>
            {cut > ROOM_FOR_WORDS * sorted.length
              ? "cut"
              : filtering
                ? "the filter cuts here"
                : "the filter would cut here"}
          </span>
        </div>
      )}
    </div>
  );
}
