/** Two pictures of an update's groups, in either of which one can be chosen. */
import { RadioGroup } from "radix-ui";
import type { CSSProperties, ReactElement } from "react";
import type { UpdateView } from "../../../messages/views";
import { formatValue } from "../../kit/format";
import type { Slide } from "./slides";
import { fine, rankingOf, scoreName } from "./working/filtering";
import styles from "./slowMotion.module.css";

/** `value` is the chosen group's index. */
interface GroupsProps extends Pick<RadioGroup.RadioGroupProps, "value" | "onValueChange"> {
  update: UpdateView;
}

/** The whole batch: a tile for each group, with a cell for each of its episodes. */
export function Batch({
  update: { groups },
  slide,
  ...choice
}: GroupsProps & { slide: Slide }): ReactElement {
  const style = { "--across": 2 ** Math.ceil(Math.log2(groups[0].episodes.length) / 2) } as CSSProperties;
  return (
    <figure className={styles.column}>
      <figcaption className="eyebrow">The batch: a tile for each group</figcaption>
      <RadioGroup.Root className={styles.batchTiles} style={style} aria-label="Group" {...choice}>
        {groups.map((group, p) => (
          <RadioGroup.Item
            key={p}
            value={String(p)}
            className={styles.batchTile}
            aria-label={`Group ${p + 1}: spread ${formatValue(group.rewardStd)}, ${group.kept ? "kept" : "dropped"}`}
          >
            {group.episodes.map((_, index) => {
              const { sign, mood } = slide.cell(group, index);
              return <span key={index} data-cell={mood} data-sign={sign} />;
            })}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      <p className="small muted">{slide.legend}</p>
    </figure>
  );
}

/** The groups in the filter's order, each with its score and, under top-p, the sum up to it. */
export function RankedGroups({ update: { config, groups }, ...choice }: GroupsProps): ReactElement | null {
  const { order = [], sums } = rankingOf(config, groups) ?? {};
  if (order.length === 0) return null;
  const unranked = groups.length - order.length;
  return (
    <figure className={styles.column}>
      <figcaption className="small muted">
        In order of {scoreName(config)}
        {sums && ", with the running sum Σ"}.{unranked > 0 && ` Not ranked: ${unranked} with a score of 0.`}
      </figcaption>
      <RadioGroup.Root className={styles.ranking} aria-label="Groups in the filter's order" {...choice}>
        {order.map((p, place) => {
          const { passesFilter: passes, rank } = groups[p];
          return (
            <RadioGroup.Item key={p} value={String(p)} className={styles.rankedGroup} data-passes={passes}>
              <span>
                <span role="img" aria-label={passes ? "Passes:" : "Cut:"}>
                  {passes ? "●" : "×"}
                </span>{" "}
                Group {p + 1}
              </span>
              <strong className="numeric">{fine(rank)}</strong>
              {sums && <span className="numeric">Σ {fine(sums[place])}</span>}
            </RadioGroup.Item>
          );
        })}
      </RadioGroup.Root>
    </figure>
  );
}
