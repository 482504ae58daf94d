import { ArrowRight, ChevronLeft, GraduationCap, X } from "lucide-react";
import { useEffect, useRef, type ReactElement } from "react";
import { Button, IconButton } from "../../kit";
import { useLab, useLocked } from "../../state";
import { pointAt, setUnnamed } from "../../state/screen";
import { LESSONS } from "../course";
import { EarlierAnswers } from "./EarlierAnswers";
import { director, useLeftLesson, usePlace, useRunner } from "./guide";
import { PageActions } from "./PageActions";
import { PageWords, Words, type PageProps } from "./PageWords";
import styles from "./lessons.module.css";

/** How far the slowest arm has come towards the page's moment. */
function Progress({ step }: { step: number }): ReactElement {
  const reached = useLab(({ progress }) =>
    Math.min(step, ...Object.values(progress).map(({ head }) => head)),
  );
  return <span className={styles.progress} style={{ width: `${(100 * Math.max(0, reached)) / step}%` }} />;
}

function WayBack(): ReactElement {
  return <Button onClick={() => director.rejoin()}>Back to the lesson</Button>;
}

function Guide({ place, page }: Omit<PageProps, "waiting">): ReactElement {
  useRunner();
  const [locked, left] = [useLocked("task"), useLeftLesson()];
  const { lesson, pages, position, isOpen } = place;
  const waiting = useLab(() => director.isWaiting(place));
  const isUnanswered = useLab(({ answers }) => !(answers.predictions[page.id] || answers.texts[page.id]));
  const spots = isOpen ? page.spots : undefined;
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
      <div className={styles.place}>
        <span className="eyebrow" title={lesson?.title}>
          {lesson ? `Lesson ${LESSONS.indexOf(lesson) + 1}` : "Questions"}
        </span>
        <span className={styles.dots} role="img" aria-label={`Page ${position + 1} of ${pages.length}`}>
          {pages.map(({ id }, index) => (
            <span key={id} data-reached={index <= position} />
          ))}
        </span>
      </div>
      <p className={styles.words} aria-live="polite">
        <PageWords {...{ page, place, waiting }} />
      </p>
      <div className={styles.actions}>
        {left ? <WayBack /> : position === 0 && isUnanswered && <EarlierAnswers />}
        <PageActions {...{ page, place, waiting }} />
      </div>
      <div className={styles.tools}>
        <IconButton
          icon={ChevronLeft}
          size="small"
          label="Previous page"
          data-repeats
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
  const [locked, left] = [useLocked("task"), useLeftLesson()];
  const start = (
    <Button variant="primary" onClick={() => director.start(LESSONS[0])}>
      Start the first lesson <ArrowRight aria-hidden />
    </Button>
  );
  return (
    <>
      <GraduationCap className={styles.place} aria-hidden />
      <p className={styles.words}>
        {left ? (
          <Words lead="The controls are yours.">Your answers to “{left.title}” are kept.</Words>
        ) : (
          <Words lead="Can training make an agent stop thinking, while it still sounds thoughtful?">
            {locked ? "Press Play to find out." : "Watch it happen live, and fix it with one switch."}
          </Words>
        )}
      </p>
      {(left || !locked) && <div className={styles.actions}>{left ? <WayBack /> : start}</div>}
    </>
  );
}

/** The strip under the header: the running lesson, a teacher's questions, or an invitation. */
export function LessonBar(): ReactElement {
  const place = usePlace();
  const { page, position, lesson } = place;
  const unnamed = Boolean(place.plan?.scene.unnamed);
  const bar = useRef<HTMLElement>(null);
  const usedKeyboard = useRef(false);
  useEffect(() => setUnnamed(unnamed), [unnamed]);
  // Turning a page can remove the button that did it, and the keyboard then goes on from the new page's own. That is
  // never an option or the text box, which would take the next key for an answer. After a click, Space is for Play.
  useEffect(() => {
    if (usedKeyboard.current && document.activeElement === document.body)
      bar.current?.querySelector<HTMLElement>("[data-leads]")?.focus({ preventScroll: true });
  }, [position, lesson]);
  return (
    <section
      ref={bar}
      className={styles.bar}
      aria-label={lesson ? `Lesson: ${lesson.title}` : "Guide"}
      data-page={page?.kind}
      onClickCapture={({ detail }) => (usedKeyboard.current = detail === 0)}
    >
      {page ? <Guide {...{ place, page }} /> : <Invitation />}
    </section>
  );
}
