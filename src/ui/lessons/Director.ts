import { createStore, type StoreApi } from "zustand/vanilla";
import { clamp } from "../../rl/stats";
import { NO_ANSWERS, type Experiment } from "../../schema/experiment";
import { writeFragment } from "../../schema/link";
import { presetConfig } from "../../schema/presets";
import { figureSvg } from "../export/figure";
import { armConfig, armOf } from "../lab/arms";
import type { Lab } from "../lab/createLab";
import { presetExperiment } from "../lab/experiments";
import type { LabState, LoadOptions } from "../lab/types";
import { resolve, type Exhibit, type Lesson, type MomentPage, type Page, type Scene } from "./lesson";
import { armFor, findingIn, notesOf, pagesOf, stagingAt, type Staging } from "./plan";
import { readingOf } from "./reading";

/** How many updates a search for episodes looks through. */
const SEARCHED_UPDATES = 10;

export interface DirectorState {
  /** The visit (see `Place.visit`) that is being trained for, and the last one whose finding is up to date. */
  readonly working?: string;
  readonly settled?: string;
  readonly exhibit?: Exhibit;
}

/** Where the student is. */
export interface Place {
  readonly lesson?: Lesson;
  readonly pages: readonly Page[];
  readonly position: number;
  /** Absent without a lesson or questions. */
  readonly page?: Page;
  readonly staging?: Staging;
  /** Whether the open run is the one that the page is about. */
  readonly staged: boolean;
  /** The step of the page's moment, if it is one. */
  readonly step: number;
  /** Names this page on this run. */
  readonly visit: string;
}

function optionsOf(
  { overrides, title, control }: Scene,
  { config, lesson, seed, seeds }: Partial<Experiment>,
): LoadOptions {
  return {
    overrides: config ?? overrides,
    title,
    arms: control ? [{ name: control }] : undefined,
    lesson,
    seed,
    seeds,
  };
}

/** Walks the lab through a lesson. All that must outlast a reload is in the lab's answers. */
export class Director {
  readonly store: StoreApi<DirectorState> = createStore<DirectorState>(() => ({}));
  /** Counts performances, so that one that has been overtaken stops. */
  private turn = 0;
  private acting = false;

  constructor(
    private readonly lab: Lab,
    private readonly lessons: readonly Lesson[],
  ) {
    lab.store.subscribe((state, before) => this.follow(state, before));
    this.follow(this.state, this.state);
  }

  private get state(): LabState {
    return this.lab.store.getState();
  }

  place(
    { experiment, answers, runId }: Pick<LabState, "experiment" | "answers" | "runId"> = this.state,
  ): Place {
    const lesson = this.lessons.find(({ id }) => id === experiment.lesson);
    const pages = pagesOf(lesson, experiment.questions);
    const position = clamp(Math.floor(answers.position), 0, Math.max(0, pages.length - 1));
    const staging = stagingAt(pages, position, answers.predictions);
    const staged = staging?.key === answers.notes.scene && staging?.scene.preset === experiment.preset;
    const page = pages[position] as Page | undefined;
    const step = page?.kind === "moment" ? resolve(page.step, answers.predictions) : NaN;
    return { lesson, pages, position, page, staging, staged, step, visit: `${runId}/${position}` };
  }

  /** Begins a lesson afresh. The teacher's questions and locks, and the answers to them, come along. */
  start(lesson: Lesson): void {
    const { experiment, answers } = this.state;
    const { key, scene } = stagingAt(lesson.pages, 0, {})!;
    const texts = Object.entries(answers.texts).filter(([id]) => id.startsWith("question-"));
    this.act(() => {
      // A first visit already has the first lesson's run open, and need not wait for it twice.
      const wanted = presetExperiment(scene.preset, optionsOf(scene, {}));
      const isOpen = this.state.head <= 0 && writeFragment(wanted) === writeFragment(experiment);
      if (!isOpen) this.lab.loadPreset(scene.preset, optionsOf(scene, { lesson: lesson.id }));
      this.lab.store.setState({
        answers: {
          ...NO_ANSWERS,
          name: answers.name,
          texts: Object.fromEntries(texts),
          notes: { scene: key },
        },
      });
      this.lab.annotate({ lesson: lesson.id, questions: experiment.questions, locked: experiment.locked });
    });
  }

  /** The run and the answers stay, so that a slip of the finger loses nothing. */
  leave(): void {
    const { lesson, position } = this.place();
    if (!lesson) return;
    this.stop();
    this.lab.annotate({ lesson: undefined });
    this.lab.answer({ position: 0, notes: { "left.lesson": lesson.id, "left.position": position } });
  }

  /** Goes back to the page at which the lesson was left. */
  rejoin(): void {
    const { notes } = this.state.answers;
    this.act(() => this.lab.annotate({ lesson: String(notes["left.lesson"]) }));
    this.go(Number(notes["left.position"]));
  }

  choose(option: string): void {
    const { page, pages, position } = this.place();
    if (page?.kind !== "choice") return;
    const before = this.state.answers.predictions[page.id];
    // A prediction stands once it is made. After any other choice, what followed the old one no longer holds.
    if (before !== option && !(before && page.answer)) {
      const later = pages.slice(position + 1);
      this.lab.answer({
        predictions: { ...Object.fromEntries(later.map(({ id }) => [id, ""])), [page.id]: option },
        notes: Object.fromEntries(later.map(({ id }) => [`${id}.headline`, ""])),
      });
    }
    this.go(position + 1);
  }

  /** Whether the page still waits for a choice, or for its run to get there. */
  isWaiting({ page, staged, visit }: Place = this.place()): boolean {
    const { answers } = this.state;
    if (page?.kind === "choice") return !answers.predictions[page.id];
    if (page?.kind !== "moment") return false;
    return staged ? this.store.getState().settled !== visit : !findingIn(answers, page.id);
  }

  /** What the main button does: trains on towards the moment, or turns the page. */
  next(): void {
    const place = this.place();
    if (!this.isWaiting(place)) this.go(place.position + 1);
    else if (this.store.getState().working === place.visit) this.lab.pause();
    else void this.perform();
  }

  back(): void {
    this.go(this.place().position - 1);
  }

  /** The figure and the link of the open run. */
  record(): { figure: string; fragment: string } {
    const { experiment } = this.state;
    const replay: Experiment = { ...experiment, lesson: undefined, questions: [], locked: [] };
    const figure = figureSvg({ experiment, series: this.lab.series, keys: this.place().lesson?.figure });
    return { figure, fragment: writeFragment(replay) };
  }

  private go(position: number): void {
    if (!this.place().pages[position]) return;
    this.stop();
    this.act(() => this.lab.answer({ position }));
    const { page, pages } = this.place();
    const { notes, predictions } = this.state.answers;
    // A page of an earlier run keeps its words, and leaves the open run alone.
    if (
      pages.some(
        ({ scene }, index) =>
          scene && index > position && stagingAt(pages, index, predictions)?.key === notes.scene,
      )
    )
      return;
    if (page?.kind === "moment") void this.perform();
    else this.stage();
  }

  private stop(): void {
    this.turn++;
    if (this.store.getState().working) this.lab.pause();
    this.store.setState({ working: undefined, exhibit: undefined });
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

  /** Opens the page's run if another is open, and keeps that one's figure for the report. */
  private stage(): void {
    const { staging, staged } = this.place();
    if (!staging || staged) return;
    const { experiment, answers, head } = this.state;
    const left = answers.notes.scene;
    // A link that has just been opened may bring its teacher's settings.
    const { preset, overrides } = staging.scene;
    const fits =
      experiment.preset === preset && experiment.config.env === presetConfig(preset, overrides).env;
    const config = !left && fits ? experiment.config : undefined;
    this.act(() => {
      if (String(left).endsWith(`/${experiment.preset}`) && head > 0) {
        const { figure, fragment } = this.record();
        this.lab.answer({ notes: { [`${left}.figure`]: figure, [`${left}.link`]: fragment } });
      }
      this.lab.loadPreset(preset, optionsOf(staging.scene, { ...experiment, config }));
      this.lab.answer({ notes: { scene: staging.key } });
    });
  }

  /** The lesson sets the pace, unless the user has chosen one. Steps that are already trained are skipped. */
  private async reach(step: number, page: MomentPage): Promise<boolean> {
    const { speed, progress } = this.state;
    if (Object.values(progress).every(({ head }) => head >= step)) this.lab.setCursor(step);
    await this.lab.runTo(step, speed === "auto" ? page.speed : undefined);
    return this.hasReached(step);
  }

  private hasReached(step: number): boolean {
    return Object.values(this.state.progress).every(({ head, ended }) => head >= step || ended);
  }

  /** Does whatever is still missing for the page's moment, so it can be called again after any interruption. */
  private async perform(): Promise<void> {
    this.stage();
    const { page, staging, step, visit } = this.place();
    if (page?.kind !== "moment" || !staging) return;
    const turn = ++this.turn;
    const isCurrent = (): boolean => turn === this.turn && visit === this.place().visit;
    this.store.setState({ working: visit });
    try {
      const roles: Record<string, number | undefined> = { control: this.state.experiment.arms[0].id };
      for (const fork of staging.forks) {
        roles[fork.role] = armFor(this.state.experiment, fork);
        if (roles[fork.role] !== undefined) continue;
        if (!(await this.reach(fork.at, page)) || !isCurrent()) return;
        roles[fork.role] = this.lab.fork(fork.overrides, { name: fork.name, from: roles.control });
        if (roles[fork.role] === undefined) return;
      }
      if (page.select) this.lab.select(roles[page.select]!);
      if (!(await this.reach(step, page)) || !isCurrent()) return;
      const exhibit = page.search && (await this.search(page, roles[page.search.role]!, isCurrent));
      if (isCurrent()) this.settle(page, roles as Record<string, number>, exhibit);
    } finally {
      if (turn === this.turn) this.store.setState({ working: undefined });
    }
  }

  private async search(page: MomentPage, armId: number, wanted: () => boolean): Promise<Exhibit | undefined> {
    const last = this.place().step;
    for (let step = Math.max(0, last - SEARCHED_UPDATES); step < last && wanted(); step++) {
      const update = await this.lab.view("update", armId, step);
      const episodes = update && page.search?.pick(update);
      if (episodes) return { step: update.step, episodes };
    }
    return undefined;
  }

  private settle(page: MomentPage, roles: Record<string, number>, exhibit?: Exhibit): void {
    const { experiment, answers } = this.state;
    // An arm that was removed on the way is forked again at the next try.
    if (!Object.values(roles).every((id) => experiment.arms.some((arm) => arm.id === id))) return;
    const { step, visit } = this.place();
    const reading = readingOf({
      step,
      choices: answers.predictions,
      exhibit,
      series: (role, key) => this.lab.series(roles[role], key),
      config: (role) => armConfig(experiment, armOf(experiment, roles[role]), step),
    });
    this.lab.answer({ notes: notesOf(page.id, page.explain(reading)) });
    this.store.setState({ settled: visit, exhibit });
  }

  /** Answers what the user does with the lab's own controls, and what a link or a reload brings. */
  private follow(state: LabState, before: LabState): void {
    if (this.acting || !state.runId || !state.experiment.lesson) return;
    const place = this.place();
    const { page, pages, position, staged, visit } = place;
    if (!place.lesson) return;
    if (!state.answers.notes.scene && state.head < 0) return this.later(visit, () => this.stage());
    if (page?.kind !== "moment" || !staged) return;
    const working = this.store.getState().working === visit;
    if (this.isWaiting(place)) {
      const passed =
        state.cursor >= place.step &&
        (state.cursor !== before.cursor || state.runId !== before.runId || state === before);
      if (working ? state.speed !== before.speed : passed) this.later(visit, () => void this.perform());
    } else if (state.experiment.arms.length > before.experiment.arms.length) {
      // Flipping the real switch does what the lesson's button would.
      const { forks } = stagingAt(pages, position + 1, state.answers.predictions)!;
      const adds = forks.length > place.staging!.forks.length;
      if (adds && forks.every((fork) => armFor(state.experiment, fork) !== undefined))
        this.later(visit, () => this.go(position + 1));
    }
  }

  /** The lab is in the middle of an action while it tells its listeners, so ours wait for it to end. */
  private later(visit: string, action: () => void): void {
    queueMicrotask(() => visit === this.place().visit && action());
  }
}
