import { ArrowRight, ChartLine, Check, FileText, Pause, Play, ScanSearch } from "lucide-react";
import { lazy, Suspense, useState, type ReactElement } from "react";
import { Button, TextField } from "../../kit";
import { lab, useLab, useLocked } from "../../state";
import { openDialog } from "../../state/screen";
import { LESSONS } from "../course";
import { director, useRunner } from "./guide";
import type { ChoicePage, Page } from "./lesson";
import { sightingIn } from "./notebook";
import type { PageProps } from "./PageWords";
import type { Place } from "./place";
import styles from "./lessons.module.css";

const ExhibitDialog = lazy(async () => ({ default: (await import("./Exhibit")).ExhibitDialog }));
const TriesDialog = lazy(async () => ({ default: (await import("./Exhibit")).TriesDialog }));
const CurvesDialog = lazy(async () => ({ default: (await import("./CurvesDialog")).CurvesDialog }));

const MAX_ANSWER_LENGTH = 4000;

function Options({ page }: { page: ChoicePage }): ReactElement {
  const chosen = useLab((state) => state.answers.predictions[page.id]);
  return (
    <div className={styles.options} role="group" aria-label="Your choice" tabIndex={-1} data-leads>
      {Object.entries(page.options).map(([id, label]) => (
        <Button
          key={id}
          icon={id === chosen ? Check : undefined}
          aria-pressed={id === chosen}
          disabled={Boolean(page.answer && chosen && id !== chosen)}
          onClick={() => director.choose(id)}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

function Answer({ page }: { page: Page }): ReactElement {
  const text = useLab((state) => state.answers.texts[page.id] ?? "");
  return (
    <TextField
      className={styles.answer}
      label="Your answer"
      hideLabel
      placeholder="Your answer, for the report"
      rows={2}
      maxLength={MAX_ANSWER_LENGTH}
      value={text}
      onValueChange={(typed) => lab.answer({ texts: { [page.id]: typed } })}
    />
  );
}

function Ending({ place }: { place: Place }): ReactElement {
  const following = place.lesson && LESSONS[LESSONS.indexOf(place.lesson) + 1];
  const locked = useLocked("task");
  return (
    <>
      {following && !locked && <Button onClick={() => director.start(following)}>Next lesson</Button>}
      <Button variant="primary" icon={FileText} data-leads onClick={() => openDialog("report")}>
        Your report
      </Button>
    </>
  );
}

function Onward({ place, waiting }: Omit<PageProps, "page">): ReactElement {
  const working = useRunner().working === place.visit;
  const coming = place.pages[place.position + 1];
  const [icon, label] = !waiting
    ? [undefined, (coming.kind === "moment" && coming.action) || "Next"]
    : working
      ? [Pause, "Hold"]
      : [Play, "Go on"];
  return (
    <Button
      variant={waiting && working ? "plain" : "primary"}
      icon={icon}
      data-leads
      onClick={() => director.next()}
    >
      {label}
      {!waiting && <ArrowRight aria-hidden />}
    </Button>
  );
}

/** The episodes that a moment has found. They open by themselves, once. */
function EvidenceButton({ page }: { page: Page }): ReactElement | null {
  const { exhibit, tries } = useRunner();
  const answers = useLab((state) => state.answers);
  const finding = sightingIn(answers, page.id);
  const [open, setOpen] = useState(true);
  if (!(exhibit || tries) || !finding) return null;
  return (
    <>
      <Button icon={ScanSearch} onClick={() => setOpen(true)}>
        Show it
      </Button>
      <Suspense>
        {open && exhibit && <ExhibitDialog open onOpenChange={setOpen} {...{ exhibit, finding }} />}
        {open && tries && <TriesDialog open onOpenChange={setOpen} {...{ tries, finding }} />}
      </Suspense>
    </>
  );
}

/** The curves that a choice is about. They open by themselves until it is made. */
function CurvesButton({ page, place }: { page: ChoicePage; place: Place }): ReactElement | null {
  const [open, setOpen] = useState(() => director.isWaiting(place));
  if (!page.curves) return null;
  return (
    <>
      <Button icon={ChartLine} onClick={() => setOpen(true)}>
        The curves
      </Button>
      <Suspense>
        {open && (
          <CurvesDialog
            open
            onOpenChange={setOpen}
            page={page}
            curves={page.curves}
            preset={place.plan!.scene.preset}
          >
            <Options page={page} />
          </CurvesDialog>
        )}
      </Suspense>
    </>
  );
}

/** A view that the page offers opens on the step and the arm that the page speaks of. */
function Offer({ dialog, label }: NonNullable<Page["opens"]>): ReactElement {
  return <Button onClick={() => (director.showMoment(), openDialog(dialog))}>{label}</Button>;
}

/** A page's controls. The one marked `data-leads` gets the keyboard when the page is turned to. */
export function PageActions({ page, place, waiting }: PageProps): ReactElement {
  const isOnItsWay = waiting && page.kind === "moment";
  return (
    <>
      {page.kind === "write" && <Answer page={page} />}
      {page.opens && place.isOpen && !isOnItsWay && <Offer {...page.opens} />}
      {page.kind === "moment" && !waiting && <EvidenceButton key={place.visit} page={page} />}
      {page.kind === "choice" && <CurvesButton key={page.id} {...{ page, place }} />}
      {page.kind === "choice" ? (
        <Options page={page} />
      ) : page.kind === "end" ? (
        <Ending place={place} />
      ) : (
        <Onward {...{ place, waiting }} />
      )}
    </>
  );
}
