import type { ReactElement } from "react";
import { meanPay } from "../../../../envs/bandit/own";
import type { TypedArms } from "../../../../envs/bandit/typed";
import { counted } from "../../../../envs/own/problems";
import { sokoban } from "../../../../envs/sokoban";
import { MOVE_BUDGET } from "../../../../envs/sokoban/levels";
import { NO_LEVEL, type PastedLevels } from "../../../../envs/sokoban/pasted";
import { Picture } from "../drawing";
import { Badge, Callout, Table } from "../../kit";
import styles from "./own.module.css";

const MOST_DRAWN = 48;
const SOKOBAN = sokoban.create();

function Notes({ notes }: { notes: readonly string[] }): ReactElement {
  return <p className="small muted">{notes.join(" ")}</p>;
}

function More({ count }: { count: number }): ReactElement | null {
  return count > 0 ? <li className="small muted">and {count.toLocaleString("en")} more</li> : null;
}

export function LevelsPreview({ loaded, leftOut, refusals, notes, stored }: PastedLevels): ReactElement {
  return (
    <>
      <h3 role="status">
        {loaded.length} of {counted(loaded.length + leftOut.length, "level")} loaded
      </h3>
      {!stored && <Callout mood="bad">{NO_LEVEL}</Callout>}
      {leftOut.length > 0 && (
        <Callout mood="warn">
          <ul className={styles.leftOut} aria-label="Levels left out" tabIndex={0}>
            {refusals.map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
        </Callout>
      )}
      <Notes notes={notes} />
      <ul className={styles.levels} aria-label="Levels loaded">
        {loaded.slice(0, MOST_DRAWN).map(({ number, name, board, moves }) => (
          <li key={number}>
            <Picture env={SOKOBAN} state={board} />
            <span className="small">
              <strong>{name}</strong>, {counted(moves, "move")}
            </span>
            {moves > MOVE_BUDGET && <Badge mood="warn">out of reach</Badge>}
          </li>
        ))}
        <More count={loaded.length - MOST_DRAWN} />
      </ul>
    </>
  );
}

export function ArmsPreview({ arms, notes }: TypedArms): ReactElement {
  const best = Math.max(...arms.map(meanPay));
  const rounded = (value: number): number => Number(value.toPrecision(6));
  return (
    <>
      <h3 role="status">{arms.length} arms loaded</h3>
      <Notes notes={notes} />
      <Table
        label="What loaded"
        header={["Arm", "Pays", "Chance", "Average"]}
        rows={arms.map((arm) => [
          <>
            {arm[0]} {meanPay(arm) === best && <Badge mood="good">best</Badge>}
          </>,
          rounded(arm[1]),
          `${rounded(100 * arm[2])}%`,
          rounded(meanPay(arm)),
        ])}
      />
    </>
  );
}
