import { type ReactElement, type ReactNode } from "react";
import { Popover } from ".";
import { GLOSSARY, isTermId, splitTerms, type TermId } from "./glossary";
import "./term.css";

/** Words that open their glossary entry in place. */
export function Term({ id, children }: { id: TermId; children: ReactNode }): ReactElement {
  const { name, meaning, detail } = GLOSSARY[id];
  const trigger = (
    <button type="button" className="term">
      {children}
    </button>
  );
  return (
    <Popover label={name} trigger={trigger} align="start">
      <div className="term-entry">
        <strong>{name}</strong>
        <p>{meaning}</p>
        {detail && <p className="muted">{detail}</p>}
      </div>
    </Popover>
  );
}

/** Text of ours, in which each `[words](id)` becomes a term. */
export function Terms({ text }: { text: string }): ReactElement {
  return (
    <>
      {splitTerms(text).map(({ words, id, mark }, index) => (
        <span key={index} className={id && "term-and-mark"}>
          {id && isTermId(id) ? <Term id={id}>{words}</Term> : words}
          {mark}
        </span>
      ))}
    </>
  );
}
