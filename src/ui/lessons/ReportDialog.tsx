import { Printer } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { createPortal } from "react-dom";
import { MAX_NAME_LENGTH, type Answers } from "../../schema/experiment";
import { svgAddress } from "../export/figure";
import { Button, Dialog, TextField, type DialogProps } from "../kit";
import { lab, useLab } from "../lab";
import { publicAddress } from "../lab/links";
import { withoutTerms } from "../learn/glossary";
import { LESSONS } from "./course";
import type { Place } from "./Director";
import { director, usePlace } from "./guide";
import { findingIn, stagingAt, verdictAt } from "./plan";
import "./report.css";

type RunRecord = ReturnType<typeof director.record>;

function Entry({
  place: { pages },
  index,
  answers,
}: {
  place: Place;
  index: number;
  answers: Answers;
}): ReactElement | null {
  const page = pages[index];
  if (page.kind === "moment") {
    const finding = findingIn(answers, page.id);
    if (!finding) return null;
    return (
      <p className="report-finding">
        <strong>{finding.headline}</strong> {withoutTerms(finding.text)}
      </p>
    );
  }
  if (page.kind !== "choice" && page.kind !== "write") return null;
  const right = verdictAt(pages, index, answers)?.right;
  const given =
    page.kind === "choice" ? page.options[answers.predictions[page.id]] : answers.texts[page.id]?.trim();
  return (
    <div className="report-entry">
      <p>
        <strong>
          {page.kind === "choice" ? page.lead : page.teachers ? "Your teacher asks:" : "Explain."}
        </strong>{" "}
        {page.kind === "write" && page.teachers ? page.question : withoutTerms(page.question)}
      </p>
      <p className="report-answer">
        {given || <em>Not answered</em>}
        {right !== undefined && <em> ({right ? "borne out" : "not borne out"} by the run)</em>}
      </p>
    </div>
  );
}

function Figure({ figure, fragment }: RunRecord): ReactElement {
  const link = publicAddress() + fragment;
  return (
    <figure>
      <img src={svgAddress(figure)} alt="The run's curves" />
      <figcaption>
        Replay: <a href={link}>{link}</a>
      </figcaption>
    </figure>
  );
}

/** The lesson's runs in order. Earlier ones were put by as they ended, and the last is the open one. */
function recordsOf({ pages }: Place, { notes, predictions }: Answers, open: RunRecord): RunRecord[] {
  const keys = new Set(pages.map((_, index) => stagingAt(pages, index, predictions)?.key));
  const earlier = [...keys]
    .filter((key) => key !== notes.scene && notes[`${key}.figure`])
    .map((key) => ({ figure: String(notes[`${key}.figure`]), fragment: String(notes[`${key}.link`]) }));
  return [...earlier, open];
}

function Sheet({ open }: { open: RunRecord }): ReactElement {
  const place = usePlace();
  const answers = useLab((state) => state.answers);
  const title = useLab((state) => state.experiment.title);
  const { lesson, pages } = place;
  return (
    <article className="report">
      <p className="report-series">Collapse Lab{lesson && ` · Lesson ${LESSONS.indexOf(lesson) + 1}`}</p>
      <h3>{lesson?.title ?? title}</h3>
      <p className="report-byline">
        <span>
          Name: <strong>{answers.name}</strong>
        </span>
        <span>{new Date().toLocaleDateString("en-GB", { dateStyle: "long" })}</span>
      </p>
      {pages.map(({ id }, index) => (
        <Entry key={id} {...{ place, index, answers }} />
      ))}
      {recordsOf(place, answers, open).map((record, index) => (
        <Figure key={index} {...record} />
      ))}
    </article>
  );
}

/** A lesson as a sheet to hand in. While this is open, printing the page prints the sheet alone. */
export function ReportDialog(props: DialogProps): ReactElement {
  const name = useLab((state) => state.answers.name);
  const [open] = useState(() => director.record());
  useEffect(() => lab.pause(), []);
  return (
    <>
      <Dialog
        {...props}
        title="Your report"
        description="To hand it in as a file, print it and choose “Save as PDF”."
        toolbar={
          <>
            <TextField
              className="search"
              label="Your name"
              hideLabel
              placeholder="Your name"
              autoComplete="name"
              maxLength={MAX_NAME_LENGTH}
              value={name}
              onValueChange={(typed) => lab.answer({ name: typed })}
            />
            <Button variant="primary" icon={Printer} className="pushed" onClick={() => print()}>
              Print
            </Button>
          </>
        }
      >
        <Sheet open={open} />
      </Dialog>
      {createPortal(
        <div className="report-print">
          <Sheet open={open} />
        </div>,
        document.body,
      )}
    </>
  );
}
