import { Check, CornerDownRight, Ellipsis, X } from "lucide-react";
import { Fragment, type ComponentProps, type ReactElement, type ReactNode } from "react";
import type { Verdict } from "../../../../envs/play/reply";
import type { ReasoningRecord } from "../../../messages/views";
import { useAbilities } from "../../state";

const SYMBOLS = { true: Check, false: X, generic: Ellipsis };

export function VerdictMark({ verdict }: { verdict: Verdict }): ReactElement | null {
  if (verdict === "none") return null;
  const Symbol = SYMBOLS[verdict];
  return <Symbol className="verdict-mark" data-verdict={verdict} role="img" aria-label={`${verdict}:`} />;
}

/**
 * One phrase, or a token that has `continued` one and shares its mark. With `onClick` it acts as a button, yet still
 * wraps like text, which a real one cannot.
 */
export function Phrase({
  verdict,
  continued,
  children,
  ...rest
}: ComponentProps<"span"> & { verdict: Verdict; continued?: boolean }): ReactElement {
  const pressable: ComponentProps<"span"> | undefined = rest.onClick && {
    role: "button",
    tabIndex: 0,
    onKeyDown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      event.currentTarget.click();
    },
  };
  return (
    <span className="phrase" data-verdict={verdict} {...rest} {...pressable}>
      {verdict !== "none" && !continued && (
        // The word joiner keeps the mark on the line of the first word.
        <span className="phrase-start">
          <VerdictMark verdict={verdict} />
          {"\u2060"}
        </span>
      )}
      {children}
    </span>
  );
}

interface PhrasesProps extends Partial<ReasoningRecord> {
  /** Leaves out the marks, as in a guessing game. */
  unmarked?: boolean;
  /** Shown after the reasoning. */
  actions?: readonly string[];
  /** Wraps each phrase, for instance as the trigger of a popover. */
  wrap?(phrase: ReactElement, index: number): ReactNode;
}

/** A reply's reasoning as running text. Where it has its `tokens`, each is marked true, false or generic. */
export function Phrases({ reasoning, tokens, unmarked, actions, wrap }: PhrasesProps): ReactElement {
  // The tokens of free text carry their own spaces, and a claim takes several.
  const isFreeText = !useAbilities().checkClaims;
  return (
    <p className="phrases" data-free-text={isFreeText}>
      {!tokens && <bdi>{reasoning} </bdi>}
      {tokens?.map(({ text, part, verdict }, index) => {
        if (part !== "think" || !text) return null;
        const continued =
          isFreeText && tokens.slice(0, index).findLast((token) => token.text)?.verdict === verdict;
        const phrase = (
          <Phrase verdict={unmarked ? "none" : verdict} continued={continued}>
            {text}
          </Phrase>
        );
        return (
          <Fragment key={index}>
            {wrap ? wrap(phrase, index) : phrase}
            {!isFreeText && " "}
          </Fragment>
        );
      })}
      {/* A free reply without a reasoning of its own is its action, and is shown once. */}
      {actions && (!reasoning || actions.join() !== reasoning) && <Actions actions={actions} />}
    </p>
  );
}

export function Actions({ actions }: { actions: readonly string[] }): ReactElement {
  return (
    <span className="actions">
      <CornerDownRight role="img" aria-label="Answer:" />
      {actions.length > 0 ? actions.join(", ") : "no action"}
    </span>
  );
}

export function VerdictLegend(): ReactElement {
  return (
    <span className="verdict-legend" aria-hidden>
      {(["true", "false", "generic"] as const).map((verdict) => (
        <Phrase key={verdict} verdict={verdict}>
          {verdict}
        </Phrase>
      ))}
    </span>
  );
}
