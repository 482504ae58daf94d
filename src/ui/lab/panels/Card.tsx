import type { CSSProperties, ReactElement, ReactNode } from "react";
import type { Arm } from "../../../formats/experiment";
import { ArmName, Popover } from "../../kit";
import { useEnvironment } from "../../state";
import { Picture } from "../drawing";
import { StepNote } from "./StepNote";
import styles from "./says.module.css";

/** A picture that is this many times as wide as it is high holds text, and needs more room. */
const WIDE = 2;

interface CardProps {
  arm: Arm;
  step: number;
  /** The problem as a state, as text, or both. */
  state?: unknown;
  text?: string;
  /** Whether it lists several tries. They take the room of a wide picture, which gives way to the text. */
  listing?: boolean;
  head: ReactNode;
  children: ReactNode;
}

/** One arm on one problem: the picture, and beside it what the policy wrote. */
export function Card({ arm, step, state, text, listing, head, children }: CardProps): ReactElement {
  const env = useEnvironment();
  const drawing = state === undefined ? undefined : env.draw?.(state);
  const aspect = drawing ? drawing.width / drawing.height : WIDE;
  // One line of text says all that its picture would, in less room.
  const asText = listing && (aspect >= WIDE || !text?.includes("\n"));
  const picture = <Picture {...{ env, state, text }} />;
  return (
    <article
      className={styles.episode}
      data-wide={asText || aspect >= WIDE}
      data-listing={listing}
      style={{ "--aspect": aspect } as CSSProperties}
      aria-label={`${arm.name}'s ${listing ? "replies" : "episode"}`}
    >
      <div className={styles.episodeHead}>
        <ArmName index={arm.colour}>{arm.name}</ArmName>
        {head}
      </div>
      <Popover
        label="The picture, larger"
        side="right"
        trigger={
          <button className={styles.episodePicture} aria-label={`Enlarge: ${text ?? env.describe(state)}`}>
            {asText ? <span className={styles.problem}>{text}</span> : picture}
            {!listing && <StepNote step={step} />}
          </button>
        }
      >
        <div className={styles.enlarged}>{picture}</div>
      </Popover>
      {children}
    </article>
  );
}
