import type { CSSProperties, ReactElement } from "react";
import type { ContextToken, ContextView } from "../../../messages/views";
import { Choices, Select, type Option } from "../../kit";
import { mostAttended, sharesOf, type Part } from "./attending";
import { formatShare } from "../../kit/format";
import styles from "./context.module.css";

const textOf = ({ text }: ContextToken): string => (text === undefined ? "(blank)" : text || "(nothing)");

function PartChoice(props: {
  label: string;
  count: number;
  value: Part;
  onChange(part: Part): void;
}): ReactElement {
  const { label, count, value, onChange } = props;
  const options: Option<string>[] = [
    { value: "all", label: "Mean of all" },
    ...Array.from({ length: count }, (_, index) => ({ value: String(index), label: String(index + 1) })),
  ];
  return (
    <Select
      {...{ label, options }}
      showLabel
      value={String(value)}
      onValueChange={(part) => onChange(part === "all" ? part : Number(part))}
    />
  );
}

interface ChipProps {
  token: ContextToken;
  /** Undefined where the chosen phrase cannot attend to this token, or nothing attends. */
  share?: number;
  largest: number;
  state?: "writing" | "ahead";
}

function Chip({ token, share, largest, state }: ChipProps): ReactElement {
  const style = { "--heat": share === undefined ? 0 : share / largest } as CSSProperties;
  return (
    <li className={styles.token} data-role={token.role} data-state={state} style={style}>
      <span className={styles.tokenName}>{token.name}</span>
      <span className={styles.tokenText}>{textOf(token)}</span>
      <span className={`${styles.tokenFoot} numeric`}>
        <span className={styles.tokenMask} data-in-loss={token.inLoss}>
          mask {Number(token.inLoss)}
        </span>
        <span className={styles.tokenShare}>
          {state === "writing" ? "writing" : share !== undefined && formatShare(share)}
        </span>
      </span>
    </li>
  );
}

/** Whose attention is shown. */
export interface Focus {
  readonly place: number;
  readonly layer: Part;
  readonly head: Part;
}

interface ContextTokensProps {
  view: ContextView;
  /** The turn's index in its episode. */
  turn: number;
  focus: Focus;
  onFocus(focus: Focus): void;
}

/** One turn's context and mask and, for a transformer, where each phrase of the reply looked. */
export function ContextTokens({ view, turn, focus, onFocus }: ContextTokensProps): ReactElement {
  const { turns, attention } = view;
  const { layer, head } = focus;
  const firstTurn = turn + 2 - turns.length;
  const tokens = turns.flatMap((each, n) => each.map((token) => ({ ...token, turn: firstTurn + n })));
  const reply = turns.at(-1)!.filter(({ role }) => role === "reply");
  const said = [...reply.keys()].filter((place) => reply[place].text !== undefined);
  const place = said.includes(focus.place) ? focus.place : said[0];
  const sharesAt = (at: number): number[] => (attention ? sharesOf(attention, at, layer, head) : []);
  const shares = sharesAt(place);
  const largest = Math.max(...shares);
  const summary = (at: number, all = sharesAt(at)): string =>
    mostAttended(all, 2)
      .map(
        (i) =>
          `${formatShare(all[i])} ${tokens[i].role === "reply" ? `its “${tokens[i].name}”` : tokens[i].name}${turns.length > 1 ? ` (turn ${tokens[i].turn})` : ""}`,
      )
      .join(", ");
  const stateAt = (position: number): ChipProps["state"] =>
    !attention || position < shares.length ? undefined : position === shares.length ? "writing" : "ahead";
  return (
    <div className={styles.reading} data-attends={attention !== undefined}>
      {attention && (
        <section className="stack" aria-label="Attention">
          <h3>Where did each phrase look?</h3>
          <div className="row">
            <PartChoice
              label="Layer"
              count={attention.length}
              value={layer}
              onChange={(layer) => onFocus({ ...focus, layer })}
            />
            <PartChoice
              label="Head"
              count={attention[0].length}
              value={head}
              onChange={(head) => onFocus({ ...focus, head })}
            />
          </div>
          <Choices
            label="Phrase"
            layout="list"
            value={String(place)}
            options={said.map((at) => ({
              value: String(at),
              label: textOf(reply[at]),
              description: summary(at),
            }))}
            onValueChange={(at) => onFocus({ ...focus, place: Number(at) })}
          />
        </section>
      )}
      <section className="stack" aria-label="Context">
        <h3>The exact context: {tokens.length} tokens</h3>
        {turns.map((each, n) => {
          const start = turns.slice(0, n).flat().length;
          return (
            <div key={n} className={styles.readingTurn}>
              <h4>Turn {firstTurn + n}</h4>
              <ol aria-label={`Tokens of turn ${firstTurn + n}`}>
                {each.map((token, i) => (
                  <Chip
                    key={i}
                    {...{ token, largest }}
                    share={shares[start + i]}
                    state={stateAt(start + i)}
                  />
                ))}
              </ol>
            </div>
          );
        })}
        <p className="muted">
          The loss falls only on tokens with mask 1, which are the agent&rsquo;s own.
          {attention && " Shading shows where the chosen phrase looked, which need not be why it was said."}
        </p>
      </section>
    </div>
  );
}
