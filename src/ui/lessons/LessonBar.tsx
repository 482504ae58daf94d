import {
  ArrowRight,
  Check,
  ChevronLeft,
  FileText,
  GraduationCap,
  Pause,
  Play,
  ScanSearch,
  X,
} from "lucide-react";
import { lazy, Suspense, useEffect, useRef, useState, type ReactElement, type ReactNode } from "react";
import { Button, IconButton, TextField } from "../kit";
import { lab, useLab, useLocked } from "../lab";
import { Terms } from "../learn/Term";
import { openDialog, pointAt, setUnnamed } from "../screen/view";
import { LESSONS } from "./course";
import type { Place } from "./Director";
import { director, useDirector, usePlace } from "./guide";
import type { ChoicePage, MomentPage, Page, WritePage } from "./lesson";
import "./lessons.css";
import { findingIn, verdictAt } from "./plan";
import { Prediction } from "./Prediction";

const ExhibitDialog = lazy(async () => ({ default: (await import("./Exhibit")).ExhibitDialog }));

const MAX_ANSWER_LENGTH = 4000;

function Words({ lead, children }: { lead: string; children: ReactNode }): ReactElement {
  return (
    <>
      <strong>{lead}</strong> {children}
    </>
  );
}

function MomentWords({
  page,
  place,
  waiting,
}: {
  page: MomentPage;
  place: Place;
  waiting: boolean;
}): ReactElement {
  const answers = useLab((state) => state.answers);
  const finding = findingIn(answers, page.id);
  const verdict = verdictAt(place.pages, place.position - 1, answers);
  if (waiting || !finding)
    return (
      <Words lead="Watch.">
        <Terms text={page.watch ?? "The run is on its way to the next moment."} />
      </Words>
    );
  return (
    <span data-testid="finding" data-expected={finding.expected}>
      <Words lead={finding.headline}>
        <Terms text={finding.text} /> {verdict && <Prediction verdict={verdict} />}
      </Words>
    </span>
  );
}

function PageWords({ page, place, waiting }: { page: Page; place: Place; waiting: boolean }): ReactElement {
  switch (page.kind) {
    case "choice":
      return (
        <Words lead={page.lead}>
          <Terms text={page.question} />
        </Words>
      );
    case "moment":
      return <MomentWords {...{ page, place, waiting }} />;
    case "note":
      return (
        <Words lead={page.headline}>
          <Terms text={page.text} />
        </Words>
      );
    case "write":
      return page.teachers ? (
        <Words lead="Your teacher asks:">{page.question}</Words>
      ) : (
        <Words lead="Explain.">
          <Terms text={page.question} />
        </Words>
      );
    case "end":
      return (
        <Words lead="Done.">
          Your answers and this run's figure are in your report. The run is still live, so try the controls on
          it.
        </Words>
      );
  }
}

function Options({ page }: { page: ChoicePage }): ReactElement {
  const chosen = useLab((state) => state.answers.predictions[page.id]);
  return (
    <div className="lesson-options" role="group" aria-label="Your choice">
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

function Answer({ page }: { page: WritePage }): ReactElement {
  const text = useLab((state) => state.answers.texts[page.id] ?? "");
  return (
    <TextField
      className="lesson-answer"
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

/** How far the slowest arm has come towards the page's moment. */
function Progress({ step }: { step: number }): ReactElement {
  const reached = useLab(({ progress }) =>
    Math.min(step, ...Object.values(progress).map(({ head }) => head)),
  );
  return <span className="lesson-progress" style={{ width: `${(100 * Math.max(0, reached)) / step}%` }} />;
}

function Ending({ place }: { place: Place }): ReactElement {
  const following = place.lesson && LESSONS[LESSONS.indexOf(place.lesson) + 1];
  const locked = useLocked("task");
  return (
    <>
      {following && !locked && <Button onClick={() => director.start(following)}>Next lesson</Button>}
      <Button variant="primary" icon={FileText} onClick={() => openDialog("report")}>
        Your report
      </Button>
    </>
  );
}

function Onward({ place, waiting }: { place: Place; waiting: boolean }): ReactElement {
  const working = useDirector().working === place.visit;
  const coming = place.pages[place.position + 1];
  const [icon, label] = !waiting
    ? [undefined, (coming.kind === "moment" && coming.action) || "Next"]
    : working
      ? [Pause, "Hold"]
      : [Play, "Go on"];
  return (
    <Button variant={waiting && working ? "plain" : "primary"} icon={icon} onClick={() => director.next()}>
      {label}
      {!waiting && <ArrowRight aria-hidden />}
    </Button>
  );
}

/** The episodes that a moment has found. They open by themselves, once. */
function Evidence({ place }: { place: Place }): ReactElement | null {
  const { exhibit } = useDirector();
  const finding = findingIn(
    useLab((state) => state.answers),
    place.page!.id,
  );
  const [open, setOpen] = useState(true);
  if (!exhibit || !finding) return null;
  return (
    <>
      <Button icon={ScanSearch} onClick={() => setOpen(true)}>
        Show it
      </Button>
      <Suspense>{open && <ExhibitDialog open onOpenChange={setOpen} {...{ exhibit, finding }} />}</Suspense>
    </>
  );
}

function Guide({ place, page }: { place: Place; page: Page }): ReactElement {
  useDirector();
  const locked = useLocked("task");
  const { lesson, pages, position, staged, visit } = place;
  const waiting = director.isWaiting(place);
  const spots = staged ? page.spots : undefined;
  useEffect(() => {
    pointAt(...(spots ?? []));
    return () => pointAt();
  }, [spots]);
  // On a phone, a new arm makes the panels above taller, and pushes the ringed one out of sight.
  const armCount = useLab((state) => state.experiment.arms.length);
  useEffect(() => {
    document.querySelector(`[data-spot="${spots?.[0]}"]`)?.scrollIntoView({ block: "nearest" });
  }, [spots, waiting, armCount]);
  return (
    <>
      <div className="lesson-place">
        <span className="eyebrow" title={lesson?.title}>
          {lesson ? `Lesson ${LESSONS.indexOf(lesson) + 1}` : "Questions"}
        </span>
        <span className="lesson-dots" role="img" aria-label={`Page ${position + 1} of ${pages.length}`}>
          {pages.map(({ id }, index) => (
            <span key={id} data-reached={index <= position} />
          ))}
        </span>
      </div>
      <p className="lesson-words" aria-live="polite">
        <PageWords {...{ page, place, waiting }} />
      </p>
      <div className="lesson-actions">
        {page.kind === "write" && <Answer page={page} />}
        {page.opens && staged && !(waiting && page.kind === "moment") && (
          <Button onClick={() => openDialog(page.opens!.dialog)}>{page.opens.label}</Button>
        )}
        {page.kind === "moment" && !waiting && <Evidence key={visit} place={place} />}
        {page.kind === "choice" ? (
          <Options page={page} />
        ) : page.kind === "end" ? (
          <Ending place={place} />
        ) : (
          <Onward {...{ place, waiting }} />
        )}
      </div>
      <div className="lesson-tools">
        <IconButton
          icon={ChevronLeft}
          size="small"
          label="Previous page"
          disabled={position === 0}
          onClick={() => director.back()}
        />
        {lesson && !locked && (
          <IconButton icon={X} size="small" label="Leave the lesson" onClick={() => director.leave()} />
        )}
      </div>
      {page.kind === "moment" && waiting && <Progress step={place.step} />}
    </>
  );
}

function Invitation(): ReactElement {
  const locked = useLocked("task");
  const left = useLab(({ answers }) => LESSONS.find(({ id }) => id === answers.notes["left.lesson"]));
  if (left) {
    return (
      <>
        <GraduationCap className="lesson-place" aria-hidden />
        <p className="lesson-words">
          <Words lead="The controls are yours.">Your answers to “{left.title}” are kept with this run.</Words>
        </p>
        <div className="lesson-actions">
          <Button onClick={() => director.rejoin()}>Back to the lesson</Button>
        </div>
      </>
    );
  }
  return (
    <>
      <GraduationCap className="lesson-place" aria-hidden />
      <p className="lesson-words">
        <Words lead="Can training make an agent stop thinking, while it still sounds thoughtful?">
          {locked ? "Press Play to find out." : "Watch it happen live, and fix it with one switch."}
        </Words>
      </p>
      {!locked && (
        <div className="lesson-actions">
          <Button variant="primary" onClick={() => director.start(LESSONS[0])}>
            Start the first lesson <ArrowRight aria-hidden />
          </Button>
        </div>
      )}
    </>
  );
}

/** The strip under the header: the running lesson, a teacher's questions, or an invitation. */
export function LessonBar(): ReactElement {
  const place = usePlace();
  const { page, position, lesson } = place;
  const unnamed = Boolean(place.staging?.scene.unnamed);
  const bar = useRef<HTMLElement>(null);
  const focused = useRef(false);
  useEffect(() => setUnnamed(unnamed), [unnamed]);
  // Turning a page can remove the button that did it. The keyboard then goes on from the new page's own.
  useEffect(() => {
    if (focused.current && document.activeElement === document.body)
      bar.current?.querySelector<HTMLElement>(".lesson-actions :enabled")?.focus({ preventScroll: true });
  }, [position, lesson]);
  return (
    <section
      ref={bar}
      className="lesson-bar"
      aria-label={lesson ? `Lesson: ${lesson.title}` : "Guide"}
      data-page={page?.kind}
      onClickCapture={() => (focused.current = true)}
    >
      {page ? <Guide {...{ place, page }} /> : <Invitation />}
    </section>
  );
}
