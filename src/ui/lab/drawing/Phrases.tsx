import { Check, CornerDownRight, Ellipsis, X } from "lucide-react";
import { Fragment, type ComponentProps, type ReactElement, type ReactNode } from "react";
import type { Verdict } from "../../../../envs/play/reply";
import type { ReasoningRecord } from "../../../messages/views";
import { useAbilities, useEnvironment } from "../../state";
import { splitAtRecurring, type Recurring } from "./recurring";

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
  /** In free text, this wording is marked wherever it is no claim. */
  recurring?: Recurring;
  /** Shown after the reasoning. */
  actions?: readonly string[];
  /** Wraps each phrase, for instance as the trigger of a popover. */
  wrap?(phrase: ReactElement, index: number): ReactNode;
}

function withRecurring(text: string, recurring?: Recurring): ReactNode {
  if (!recurring) return text;
  return splitAtRecurring(text, recurring).map((piece, index) =>
    index % 2 === 1 ? (
      <mark key={index} className="recurring">
        {piece}
      </mark>
    ) : (
      piece
    ),
  );
}

/** Its tokens carry their own spaces, and a claim takes several. What claims nothing need not be generic. */
function freeText({ tokens = [], unmarked, recurring, wrap }: PhrasesProps): ReactNode {
  const thought = [...tokens.entries()].filter(([, { part, text }]) => part === "think" && text);
  return thought.map(([index, token], place) => {
    const verdict = unmarked || token.verdict === "generic" ? "none" : token.verdict;
    const continued = thought[place - 1]?.[1].verdict === verdict;
    // The break that ends the line would send the answer to the next.
    const text = place === thought.length - 1 && !wrap ? token.text.trimEnd() : token.text;
    const words = verdict === "none" || continued ? text : text.trimStart();
    const phrase = (
      <Phrase {...{ verdict, continued }}>
        {verdict === "none" ? withRecurring(words, recurring) : words}
      </Phrase>
    );
    return (
      <Fragment key={index}>
        {words !== text && " "}
        {wrap ? wrap(phrase, index) : phrase}
      </Fragment>
    );
  });
}

function wholePhrases({ tokens = [], unmarked, wrap }: PhrasesProps): ReactNode {
  return tokens.map(({ text, part, verdict }, index) => {
    if (part !== "think" || !text) return null;
    const phrase = <Phrase verdict={unmarked ? "none" : verdict}>{text}</Phrase>;
    return <Fragment key={index}>{wrap ? wrap(phrase, index) : phrase} </Fragment>;
  });
}

/** A reply's reasoning as running text. Where it has its `tokens`, each claim is marked true or false. */
export function Phrases(props: PhrasesProps): ReactElement {
  const { reasoning, tokens, recurring, actions } = props;
  const isFreeText = !useAbilities().writePhrases;
  return (
    <p className="phrases" data-free-text={isFreeText}>
      {!tokens ? (
        <bdi>{withRecurring(reasoning ?? "", recurring)} </bdi>
      ) : isFreeText ? (
        <bdi>{freeText(props)} </bdi>
      ) : (
        wholePhrases(props)
      )}
      {/* A free reply without a reasoning of its own is its action, and is shown once. */}
      {actions && (!reasoning || actions.join() !== reasoning) && <Actions actions={actions} />}
    </p>
  );
}

export function Actions({ actions }: { actions: readonly string[] }): ReactElement {
  const none = useAbilities().writePhrases ? "no action" : "no answer";
  return (
    <span className="actions">
      <CornerDownRight role="img" aria-label="Answer:" />
      {actions.length > 0 ? actions.join(", ") : none}
    </span>
  );
}

/** The marks that this policy's reasoning can get on this task. With `noun`, also that of recurring wording. */
export function VerdictLegend({ noun }: { noun?: string }): ReactElement {
  return (
    <span className="verdict-legend" aria-hidden>
      {useVerdictsGiven().map((verdict) => (
        <Phrase key={verdict} verdict={verdict}>
          {verdict}
        </Phrase>
      ))}
      {noun && <mark className="recurring">also said of another {noun}</mark>}
    </span>
  );
}

/** Phrases are always checked, and free text where the task can find claims in it. */
export function useVerdictsGiven(): readonly Verdict[] {
  const { briefing } = useEnvironment();
  if (useAbilities().writePhrases) return ["true", "false", "generic"];
  return briefing?.claims ? ["true", "false"] : [];
}
