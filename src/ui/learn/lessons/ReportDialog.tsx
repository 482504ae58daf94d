import { Printer } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { createPortal } from "react-dom";
import { MAX_NAME_LENGTH, type Answers } from "../../../formats/experiment";
import { svgAddress } from "../../lab/export/figure";
import { Button, Dialog, TextField, type DialogProps } from "../../kit";
import { lab, useLab } from "../../state";
import { publicAddress } from "../../state/links";
import { withoutTerms } from "../../kit/glossary";
import { LESSONS } from "../course";
import { director } from "./guide";
import { planAt } from "./lesson";
import { sightingIn, predictionAt, type RunRecord } from "./notebook";
import { reportOf, type Report } from "./report";
import styles from "./report.module.css";

interface EntryProps {
  report: Report;
  index: number;
  answers: Answers;
}

function Entry({ report: { pages, records, recordOf }, index, answers }: EntryProps): ReactElement | null {
  const page = pages[index];
  if (page.kind === "moment") {
    const finding = sightingIn(answers, page.id);
    if (!finding) return null;
    const where = [
      !page.search && `step ${planAt(pages, index, answers.predictions)?.step}`,
      records.length > 1 && recordOf[index] >= 0 && `figure ${recordOf[index] + 1}`,
    ].filter(Boolean);
    return (
      <p>
        <strong>{finding.headline}</strong> {withoutTerms(finding.text)}
        {where.length > 0 && <em> ({where.join(", ")})</em>}
      </p>
    );
  }
  if (page.kind !== "choice" && page.kind !== "write") return null;
  const right = predictionAt(pages, index, answers)?.right;
  const given =
    page.kind === "choice" ? page.options[answers.predictions[page.id]] : answers.texts[page.id]?.trim();
  return (
    <div className={styles.entry}>
      <p>
        <strong>{page.lead}</strong> {page.isTyped ? page.text : withoutTerms(page.text)}
      </p>
      <p className={styles.answer}>
        {given || <em>Not answered</em>}
        {right !== undefined && <em> ({right ? "borne out" : "not borne out"} by the run)</em>}
      </p>
    </div>
  );
}

function Figure({ figure, fragment, number }: RunRecord & { number: number }): ReactElement {
  const address = publicAddress();
  // A PDF takes a link to the page's own address for a jump within itself, and drops it.
  const link = address + (location.href.split("#")[0] === address ? "?" : "") + fragment;
  return (
    <figure>
      <img src={svgAddress(figure)} alt="The run's curves" />
      <figcaption>
        Figure {number}. Replay:{" "}
        <a href={link} target="_blank" rel="noreferrer">
          {link}
        </a>
      </figcaption>
    </figure>
  );
}

function Sheet({ report }: { report: Report }): ReactElement {
  const answers = useLab((state) => state.answers);
  const title = useLab((state) => state.experiment.title);
  const { lesson, pages, records } = report;
  return (
    <article className={styles.report}>
      <p className={styles.series}>Collapse Lab{lesson && ` · Lesson ${LESSONS.indexOf(lesson) + 1}`}</p>
      <h3>{lesson?.title ?? title}</h3>
      <p className={styles.byline}>
        <span>
          Name: <strong>{answers.name}</strong>
        </span>
        <span>{new Date().toLocaleDateString("en-GB", { dateStyle: "long" })}</span>
      </p>
      {pages.map(({ id }, index) => (
        <Entry key={id} {...{ report, index, answers }} />
      ))}
      {records.map((record, index) => (
        <Figure key={index} number={index + 1} {...record} />
      ))}
    </article>
  );
}

/** A lesson as a sheet to hand in. While this is open, printing the page prints the sheet alone. */
export function ReportDialog(props: DialogProps): ReactElement {
  const name = useLab((state) => state.answers.name);
  const [report] = useState(() => reportOf(director, lab.store.getState()));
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
        <Sheet report={report} />
      </Dialog>
      {createPortal(
        <div className={styles.print}>
          <Sheet report={report} />
        </div>,
        document.body,
      )}
    </>
  );
}
