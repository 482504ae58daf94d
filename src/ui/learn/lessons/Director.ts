import { NO_ANSWERS, type Answers, type Experiment } from "../../../formats/experiment";
import { writeFragment } from "../../../formats/link";
import type { Lab } from "../../state/createLab";
import type { LabState } from "../../state/types";
import { planAt, type Lesson } from "./lesson";
import { hasAnswers, recordIn, recordKeyAt } from "./notebook";
import { experimentIn, openingOf } from "./opening";
import { placeOf, type Place, type Work } from "./place";
import { controlOf, hasRoom } from "./roles";
import { Runner } from "./Runner";

/** In `notes.scene`: the user has put a run of their own in the lesson's place. */
const ELSEWHERE = "elsewhere";

/** Turns a lesson's pages, and sees that each has its run open. All that must outlast a reload is in the answers. */
export class Director {
  readonly runner: Runner;
  private acting = false;

  constructor(
    private readonly lab: Lab,
    private readonly lessons: readonly Lesson[],
  ) {
    this.runner = new Runner(lab, () => this.place());
    lab.store.subscribe((state, before) => this.follow(state, before));
    this.follow(this.state, this.state);
  }

  private get state(): LabState {
    return this.lab.store.getState();
  }

  place(work: Work = this.state): Place {
    const lesson = this.lessons.find(({ id }) => id === work.experiment.lesson);
    return placeOf(lesson, work);
  }

  /** The lesson that the answers belong to, whether it is open or has been left. */
  answered({ experiment, answers }: Work = this.state): Lesson | undefined {
    return this.lessons.find(({ id }) => id === (experiment.lesson ?? answers.notes["left.lesson"]));
  }

  /** Whether other work holds answers to the open lesson and, on a teacher's link, to the same questions. */
  isAttempt(work: Work): boolean {
    const { lesson, questions } = this.state.experiment;
    const isAskedAlike =
      questions.length === 0 || questions.join("\n") === work.experiment.questions.join("\n");
    return hasAnswers(work.answers) && this.answered(work)?.id === lesson && isAskedAlike;
  }

  /** Begins a lesson afresh. A teacher's seed, settings and questions come along, unless they are another lesson's. */
  start(lesson: Lesson): void {
    const { experiment, answers, head, runId } = this.state;
    const plan = planAt(lesson.pages, 0, {})!;
    const answered = this.answered();
    const given = Object.entries(answers.texts).filter(([id]) => id.startsWith("question-"));
    // Questions that came by no link and have no answers are still being written, and go with their author.
    const isOther = answered && answered !== lesson && Boolean(answers.notes.assigned || given.length);
    const isTeachers = !isOther && experiment.locked.length + experiment.questions.length > 0;
    const assigned = isOther ? undefined : answers.notes.assigned;
    const like = experimentIn(assigned, experiment) ?? (isTeachers ? experiment : undefined);
    const opened = openingOf(plan, answered === lesson ? like : undefined, like);
    const notes = { scene: plan.key, ...(assigned && { assigned }) };
    const fresh = {
      ...NO_ANSWERS,
      name: answers.name,
      texts: Object.fromEntries(isOther ? [] : given),
      notes,
    };
    // A first visit already has the first lesson's run open, and need not wait for it twice.
    const isUntouched = runId !== "" && head <= 0 && !hasAnswers(answers);
    this.runner.stop();
    if (isUntouched && writeFragment(opened) === writeFragment(experiment)) {
      this.act(() => {
        this.lab.store.setState({ answers: fresh });
        this.lab.annotate({ lesson: lesson.id });
      });
    } else
      this.begin({ ...opened, lesson: lesson.id, questions: isOther ? [] : experiment.questions }, fresh);
  }

  /** The run and the answers stay, so that a slip of the finger loses nothing. */
  leave(): void {
    this.lab.annotate({ lesson: undefined });
  }

  /** Goes back to the page at which the lesson was left. */
  rejoin(): void {
    const lesson = this.answered();
    if (!lesson || this.place().lesson) return;
    const position = Number(this.state.answers.notes["left.position"]);
    this.act(() => this.lab.annotate({ lesson: lesson.id }));
    this.go(Math.min(position || 0, this.place().pages.length - 1));
  }

  choose(option: string): void {
    const { page, pages, position } = this.place();
    if (page?.kind !== "choice") return;
    const before = this.state.answers.predictions[page.id];
    // A prediction stands once it is made. After any other choice, what followed the old one no longer holds.
    if (before !== option && !(before && page.answer)) {
      const later = before ? pages.slice(position + 1) : [];
      this.act(() =>
        this.lab.answer({
          predictions: { ...Object.fromEntries(later.map(({ id }) => [id, ""])), [page.id]: option },
          notes: Object.fromEntries(later.map(({ id }) => [`${id}.headline`, ""])),
        }),
      );
    }
    this.go(position + 1);
  }

  /** Whether the page still waits for a choice, or for its run to get there. */
  isWaiting(place: Place = this.place()): boolean {
    const { page } = place;
    if (page?.kind === "choice") return !this.state.answers.predictions[page.id];
    return page?.kind === "moment" && !this.runner.isSettled(place);
  }

  /** What the main button does: trains on towards the moment, or turns the page. */
  next(): void {
    const place = this.place();
    if (!this.isWaiting(place)) this.go(place.position + 1);
    else if (this.runner.store.getState().working === place.visit) this.lab.pause();
    else void this.perform();
  }

  back(): void {
    this.go(this.place().position - 1);
  }

  /** Selects the arm that the page speaks of, and puts the cursor at `step`, by default where its words were read. */
  showMoment(step = this.place().step): void {
    const { page, cast } = this.place();
    if (page?.kind !== "moment" || !cast) return;
    const role = page.search?.role ?? page.select;
    if (role) this.lab.select(cast[role]);
    this.lab.setCursor(step);
  }

  private go(position: number): void {
    if (!this.place().pages[position]) return;
    this.runner.stop();
    this.act(() => this.lab.answer({ position }));
    void this.perform();
  }

  /** Makes changes that `follow` must not answer half-way. */
  private act(changes: () => void): void {
    this.acting = true;
    try {
      changes();
    } finally {
      this.acting = false;
    }
  }

  /** The run that the page's run should begin like: the link's, the one its findings came from, or the teacher's. */
  private model({ plan, pages, isOpen }: Place): Experiment | undefined {
    const { experiment, answers } = this.state;
    if (!answers.notes.scene || (isOpen && controlOf(experiment))) return experiment;
    const record = [...pages.keys()]
      .filter((index) => planAt(pages, index, answers.predictions)?.key === plan?.key)
      .map((index) => recordIn(answers, recordKeyAt(pages, index, answers)))
      .findLast(Boolean);
    const isFirst = plan?.key === planAt(pages, 0, {})?.key;
    return experimentIn(
      record ? record.fragment : isFirst ? answers.notes.assigned : undefined,
      this.lab.store.getState().experiment,
    );
  }

  /** Starts the page's run from step 0. The one that it replaces stays among the saved runs. */
  private open(place: Place): void {
    const { experiment, answers } = this.state;
    const { plan } = place;
    if (!plan) return;
    const like = this.model(place);
    const assigned =
      answers.notes.scene === ELSEWHERE ? experimentIn(answers.notes.assigned, experiment) : undefined;
    const { lesson, questions } = experiment;
    const opened = { ...openingOf(plan, like, like ?? assigned ?? experiment), lesson };
    const notes = { ...answers.notes, scene: plan.key };
    const linked = !answers.notes.scene && { assigned: writeFragment(opened) };
    this.begin({ ...opened, questions }, { ...answers, notes: { ...notes, ...linked } });
  }

  private begin(opened: Experiment, answers: Answers): void {
    const { backend, locked } = this.state.experiment;
    this.act(() => this.lab.begin({ ...opened, backend, locked }, answers));
  }

  /** Opens the page's run if another is open, and takes it to the page's moment. */
  private async perform(): Promise<void> {
    if (!this.place().isOpen) this.open(this.place());
    const { page, plan, step } = this.place();
    if (page?.kind !== "moment" || !plan) return;
    if (hasRoom(this.state.experiment, plan.forks, step) && (await this.runner.run()) !== "unfit") return;
    this.open(this.place());
    this.lab.say("This page needs its own arms, so its run starts again. Yours is kept under Open.");
    await this.runner.run();
  }

  /** However a lesson ends, its page is noted for the way back. The teacher's questions then begin at their first. */
  private noteLeaving(state: LabState, before: LabState): void {
    const { lesson, position } = this.place(before);
    const replaced = state.runId !== before.runId && state.answers.notes.scene && { scene: ELSEWHERE };
    if (lesson) {
      this.runner.stop();
      const left = { "left.lesson": lesson.id, "left.position": position };
      this.lab.answer({ position: 0, notes: { ...left, ...replaced } });
    } else if (replaced) this.lab.answer({ notes: replaced });
  }

  /** Answers what the user does with the lab's own controls, and what a link or a reload brings. */
  private follow(state: LabState, before: LabState): void {
    if (this.acting || !state.runId) return;
    if (!state.experiment.lesson) {
      // Other answers would mean that a link or a saved run was opened, which leaves no lesson.
      if (state.answers === before.answers) this.act(() => this.noteLeaving(state, before));
      return;
    }
    const place = this.place();
    const { page, position, plan, visit } = place;
    if (!place.lesson || !plan) return;
    if (!state.answers.notes.scene && state.head < 0) return this.later(visit, () => this.open(this.place()));
    if (page?.kind !== "moment" || !place.isOpen) return;
    if (this.isWaiting(place)) {
      const working = this.runner.store.getState().working === visit;
      const moved = state.cursor !== before.cursor || state.runId !== before.runId || state === before;
      if (working ? state.speed !== before.speed : moved && state.cursor >= place.step)
        this.later(visit, () => void this.perform());
    } else if (state.experiment.arms.length > before.experiment.arms.length) {
      // Flipping the real switch does what the lesson's button would.
      const coming = this.place({ ...state, answers: { ...state.answers, position: position + 1 } });
      if (coming.cast && coming.plan!.forks.length > plan.forks.length)
        this.later(visit, () => this.go(position + 1));
    }
  }

  /** The lab is in the middle of an action while it tells its listeners, so ours wait for it to end. */
  private later(visit: string, action: () => void): void {
    queueMicrotask(() => visit === this.place().visit && action());
  }
}
