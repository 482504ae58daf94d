import { createStore, type StoreApi } from "zustand/vanilla";
import type { Experiment } from "../../../formats/experiment";
import { writeFragment } from "../../../formats/link";
import { figureSvg } from "../../lab/export/figure";
import { armOf } from "../../state/arms";
import type { Lab } from "../../state/createLab";
import type { LabState } from "../../state/types";
import type { Sighting, MomentPage } from "./lesson";
import { sightingIn, isSameSighting, recordKeyAt, withSighting, type RunRecord } from "./notebook";
import { momentsOnOpenRun, type Place } from "./place";
import { readingOf, type Found } from "./reading";
import { armFor, CONTROL_ID } from "./roles";

/** How many updates a search for episodes looks through. */
const SEARCHED_UPDATES = 10;

export interface RunnerState extends Found {
  /** The visit (see `Place.visit`) that is being trained for. */
  readonly working?: string;
  /** The visit and the arms that the latest finding was read from. */
  readonly settled?: string;
}

const NOTHING: Found = { exhibit: undefined, tries: undefined };

const nameOf = ({ visit, cast }: Place): string => `${visit} ${JSON.stringify(cast)}`;

/** Trains the open run to a page's moment, and writes down what it showed. */
export class Runner {
  readonly store: StoreApi<RunnerState> = createStore<RunnerState>(() => ({}));
  /** Counts calls of `run`, so that one that has been overtaken stops. */
  private turn = 0;

  constructor(
    private readonly lab: Lab,
    private readonly place: () => Place,
  ) {}

  private get state(): LabState {
    return this.lab.store.getState();
  }

  /** Whether the page's finding is of the arms on the screen. */
  isSettled(place: Place): boolean {
    return this.store.getState().settled === nameOf(place) && this.hasReached(place);
  }

  hasReached({ cast, step }: Place): boolean {
    return cast !== undefined && this.areAt(step, Object.values(cast));
  }

  stop(): void {
    this.turn++;
    if (this.store.getState().working) this.lab.pause();
    this.store.setState({ working: undefined, settled: undefined, ...NOTHING });
  }

  /**
   * Does whatever is still missing for the moment, so it can be called again after any interruption. It gives
   * "unfit" if the user's changes leave a fork unable to play its part, or an arm beyond what is recorded.
   */
  async run(): Promise<"unfit" | undefined> {
    const { page, plan, step, visit } = this.place();
    if (page?.kind !== "moment" || !plan) return;
    const turn = ++this.turn;
    const isCurrent = (): boolean => turn === this.turn && visit === this.place().visit;
    this.store.setState({ working: visit });
    try {
      if (this.state.awaitsModel) await this.lab.coordinator.loaded();
      const reaches = async (goal: number): Promise<boolean> =>
        isCurrent() && (await this.reach(goal, page)) && isCurrent();
      // Without its model, an arm that has left the recording can never come there.
      const missing = (goal: number): "unfit" | undefined =>
        isCurrent() && this.state.awaitsModel && !this.state.fault && !this.areAt(goal) ? "unfit" : undefined;
      for (const fork of plan.forks) {
        const { at = 0, overrides, name } = fork;
        const isCast = (): boolean => armFor(this.state.experiment, fork, step) !== undefined;
        if (!isCast() && !(await reaches(at))) return missing(at);
        if (!isCast()) this.lab.fork(overrides, { name, from: CONTROL_ID });
        if (!isCast()) return "unfit";
      }
      const { cast } = this.place();
      if (cast && page.select) this.lab.select(cast[page.select]);
      if (!(await reaches(step))) return missing(step);
      const found = await this.search(page, isCurrent);
      if (isCurrent()) this.settle(page, found);
    } finally {
      if (turn === this.turn) this.store.setState({ working: undefined });
    }
  }

  /** The figure and the link of the open run. */
  record(keys: readonly string[] | undefined): RunRecord {
    const { experiment } = this.state;
    const replay: Experiment = { ...experiment, lesson: undefined, questions: [], locked: [] };
    return {
      figure: figureSvg({ experiment, series: this.lab.series, keys }),
      fragment: writeFragment(replay),
    };
  }

  private areAt(step: number, armIds = this.state.experiment.arms.map(({ id }) => id)): boolean {
    return armIds.every((id) => this.lab.hasReached(id, step) || this.state.progress[id]?.ended);
  }

  /** The lesson sets the pace, unless the user has chosen one. What has been watched once is not paced again. */
  private async reach(step: number, page: MomentPage): Promise<boolean> {
    const { speed, answers, recorded } = this.state;
    const isWatched = sightingIn(answers, page.id) !== undefined;
    // A recording has all its steps from the start, and is played all the same.
    const mustPlay = recorded && !isWatched;
    if (this.areAt(step) && !mustPlay) this.lab.setCursor(step);
    const played = await this.lab.runTo(step, isWatched ? "max" : speed === "auto" ? page.speed : undefined);
    return this.areAt(step) && (played || !mustPlay);
  }

  private async search({ search }: MomentPage, isWanted: () => boolean): Promise<Found> {
    const { step: last, cast } = this.place();
    if (!search || !cast) return {};
    const armId = cast[search.role];
    if ("find" in search) {
      const records = [...this.lab.coordinator.sessions.get(armId)!.history.records.values()];
      // Step 0 has no update.
      const trained = records.filter(({ step }) => step > 0 && step <= last);
      return { tries: search.find(trained, this.lab.settings(armId, last)) };
    }
    for (let step = Math.max(0, last - SEARCHED_UPDATES); step < last && isWanted(); step++) {
      const update = await this.lab.view("update", armId, step);
      const episodes = update && search.pick(update);
      if (!episodes) continue;
      const group = update.groups.findIndex((each) => each.episodes.includes(episodes[0]));
      const episode = episodes.length === 1 ? update.groups[group].episodes.indexOf(episodes[0]) : undefined;
      return { exhibit: { step: update.step, group, episode, episodes } };
    }
    return {};
  }

  /** What the open run shows at a moment, if its arms are there. */
  private read(place: Place, found: Found = {}): Sighting | undefined {
    const { page, cast, step } = place;
    if (page?.kind !== "moment" || !cast || !this.hasReached(place)) return undefined;
    const { experiment, answers } = this.state;
    const reading = readingOf({
      step,
      choices: answers.predictions,
      ...found,
      hasReached: (role, at) => this.lab.hasReached(cast[role], at),
      series: (role, key) => this.lab.series(cast[role], key),
      readout: (role, key, at) => this.lab.valueAt(cast[role], key, at),
      config: (role) => this.lab.settings(cast[role], step),
      forkStep: (role) => armOf(experiment, cast[role]).fork?.step ?? 0,
    });
    return page.explain(reading);
  }

  /** The records whose findings the open run bears out word for word, so that its figure can stand for theirs. */
  private supersededRecords({ lesson, pages }: Place): Set<string | undefined> {
    const { answers } = this.state;
    const checked = momentsOnOpenRun(lesson, this.state)
      .filter(({ page }) => !(page as MomentPage).search)
      .map((moment) => ({
        key: recordKeyAt(pages, moment.position, answers),
        holds: isSameSighting(sightingIn(answers, moment.page!.id), this.read(moment)),
      }));
    const keys = checked.map(({ key }) => key);
    return new Set(keys.filter((key) => checked.every((other) => other.key !== key || other.holds)));
  }

  private settle({ id }: MomentPage, found: Found): void {
    const place = this.place();
    const finding = this.read(place, found);
    // An arm that was removed or changed on the way is forked again at the next try.
    if (!finding) return;
    const { answers } = this.state;
    if (!isSameSighting(finding, sightingIn(answers, id)) || !answers.notes[`${id}.run`]) {
      const noted = { id, finding, record: this.record(place.lesson?.figure) };
      const notes = withSighting(place.pages, answers, noted, this.supersededRecords(place));
      this.lab.store.setState({ answers: { ...answers, notes } });
    }
    this.store.setState({ settled: nameOf(place), ...NOTHING, ...found });
  }
}
