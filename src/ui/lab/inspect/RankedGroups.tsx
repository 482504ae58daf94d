import { RadioGroup } from "radix-ui";
import type { ReactElement } from "react";
import type { UpdateView } from "../../../schema/messages/views";
import { fine, rankingOf, scoreName } from "./working/filtering";
import styles from "./slowMotion.module.css";

interface RankedGroupsProps {
  update: UpdateView;
  chosen: number;
  onChoose(group: number): void;
}

/** The groups in the filter's order, each with its score and, under top-p, the sum up to it. */
export function RankedGroups({ update, chosen, onChoose }: RankedGroupsProps): ReactElement | null {
  const { config, groups } = update;
  const ranking = rankingOf(config, groups);
  if (!ranking?.order.length) return null;
  const { order, sums } = ranking;
  const unranked = groups.length - order.length;
  return (
    <figure className={styles.ranked}>
      <figcaption className="small muted">
        In order of {scoreName(config)}
        {sums && ", with the running sum Σ"}.{unranked > 0 && ` Not ranked: ${unranked} with a score of 0.`}
      </figcaption>
      <RadioGroup.Root
        className={`${styles.rankedGroups} numeric`}
        aria-label="Groups in the filter's order"
        value={String(chosen)}
        onValueChange={(group) => onChoose(Number(group))}
      >
        {order.map((p, place) => (
          <RadioGroup.Item
            key={p}
            value={String(p)}
            className={styles.rankedGroup}
            data-passes={groups[p].passesFilter}
          >
            <span>
              <span role="img" aria-label={groups[p].passesFilter ? "Passes:" : "Cut:"}>
                {groups[p].passesFilter ? "●" : "×"}
              </span>{" "}
              Group {p + 1}
            </span>
            <strong>{fine(groups[p].rank)}</strong>
            {sums && <span>Σ {fine(sums[place])}</span>}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
    </figure>
  );
}
