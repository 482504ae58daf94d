import { RadioGroup } from "radix-ui";
import type { CSSProperties, ReactElement } from "react";
import { ArmMark } from "../../kit";
import { lab, useArms, useLab } from "../../state";
import { armColour } from "../../kit/theme/arms";
import styles from "./transport.module.css";

/** Gives the switches, sliders and chips inside an element an arm's colour. */
export function accent(colour: number): CSSProperties {
  return { "--accent": armColour(colour) } as CSSProperties;
}

/** A chip for each arm. The filled one is the arm that the controls act on. */
export function ArmChoice(): ReactElement {
  const arms = useArms();
  const selected = useLab((state) => state.selected);
  return (
    <RadioGroup.Root
      className={styles.armChips}
      aria-label="Selected arm"
      value={String(selected)}
      onValueChange={(id) => lab.select(Number(id))}
    >
      {arms.map(({ id, name, colour }) => (
        <RadioGroup.Item
          key={id}
          value={String(id)}
          className={styles.armChip}
          style={accent(colour)}
          title={name}
        >
          <ArmMark index={colour} />
          <span>{name}</span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
