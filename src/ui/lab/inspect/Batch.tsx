import { RadioGroup } from "radix-ui";
import type { CSSProperties, ReactElement } from "react";
import { formatValue } from "../../kit/format";
import type { Slide } from "./slides";
import type { Group } from "./working/sums";
import styles from "./slowMotion.module.css";

interface BatchProps {
  groups: readonly Group[];
  slide: Slide;
  chosen: number;
  onChoose(group: number): void;
}

/** The whole batch: a tile for each group, with a cell for each of its episodes. */
export function Batch({ groups, slide, chosen, onChoose }: BatchProps): ReactElement {
  const size = groups[0].episodes.length;
  const across = 2 ** Math.ceil(Math.log2(size) / 2);
  return (
    <figure className={styles.batch}>
      <figcaption className="eyebrow">The batch: a tile for each group</figcaption>
      <RadioGroup.Root
        className={styles.batchTiles}
        style={{ "--across": across } as CSSProperties}
        aria-label="Group"
        value={String(chosen)}
        onValueChange={(group) => onChoose(Number(group))}
      >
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
