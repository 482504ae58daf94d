import type { Experiment } from "../../formats/experiment";
import { hasExperiment, writeFragment } from "../../formats/link";
import { DEFAULT_PRESET, OWN_PRESET } from "../../config/presets";
import { preference } from "../kit/preferences";
import { watchBackend } from "./backendWatch";
import { followData } from "./data";
import { autosave, lab, pageRegistry } from "./instance";
import { keepOffline } from "./offline";
import { openLink, openSaved } from "./open";
import { setPresenting, useScreen } from "./screen";
import { keepAwakeWhilePlaying } from "./task";
import type { LabState } from "./types";

/** Safari refuses more than a few rewrites of the address a second. */
const ADDRESS_DELAY_MS = 400;

/**
 * What opened in place of a link that could not. Until it is used the address stays as it was, so that the link
 * or the saved run opens once its plugin is served.
 */
const standIns = new WeakSet<Experiment>();

/** Where this tab was, for a reload. It has no cursor while that follows training. */
type Place = Partial<
  Pick<LabState, "selected" | "cursor" | "speed"> & { savedId: string; presenting: boolean }
>;
const lastPlace = preference<Place>("place", {}, { tabOnly: true });

function isStandingIn(): boolean {
  const { experiment, head } = lab.store.getState();
  return standIns.has(experiment) && head <= 0;
}

/**
 * The address always holds the open experiment, so it can be copied or bookmarked. The tab's history entry
 * names the saved run, so a reload goes on with it while the same address elsewhere starts afresh.
 */
function writeAddress(): void {
  if (!lab.store.getState().runId || isStandingIn()) return;
  const entry = { savedId: autosave.store.getState().savedId };
  history.replaceState(entry, "", writeFragment(lab.store.getState().experiment));
  lastPlace.setState(entry);
}

function notePlace(): void {
  const { selected, cursor, speed, status } = lab.store.getState();
  const { presenting } = useScreen.getState();
  lastPlace.setState({ selected, speed, presenting, cursor: status === "playing" ? undefined : cursor });
}

/** Opens what the tab had before a reload, as it was left. */
async function reopen({
  savedId,
  selected = NaN,
  cursor = Infinity,
  speed = "auto",
  presenting = false,
}: Place): Promise<void> {
  // A browser empties the history entry at the reload that makes the page cross-origin isolated.
  if (!history.state) history.replaceState({ savedId }, "");
  lab.setSpeed(speed);
  setPresenting(presenting);
  await openAddress(async () => {
    await lab.coordinator.loaded();
    const now = lab.store.getState();
    lab.select(selected);
    if (now.recorded || cursor < now.cursor) lab.setCursor(Math.min(cursor, now.head));
  });
}

/** Whoever serves an environment of their own has come to see that one. */
function openDefault(): void {
  const own = pageRegistry()
    .plugins.flatMap(({ entries }) => entries)
    .find(({ kind }) => kind === "environment");
  const opened =
    own && lab.loadPreset(OWN_PRESET, { overrides: { env: own.name }, title: own.definition.title });
  if (!opened) lab.loadPreset(DEFAULT_PRESET);
}

async function openAddress(settle?: () => Promise<void>): Promise<void> {
  const { hash } = location;
  const savedId: string | undefined = history.state?.savedId;
  if (savedId && savedId === autosave.store.getState().savedId) return;
  const before = lab.store.getState().runId;
  const untouched = () => lab.store.getState().runId === before;
  const unsaved = savedId && (await openSaved(savedId));
  const refusal = untouched() && hasExperiment(hash) && (await openLink(hash));
  if (unsaved) lab.say(refusal ? unsaved : `${unsaved} Its experiment starts again from step 0.`, "error");
  else if (refusal) lab.say(refusal, "error");
  if (!lab.store.getState().runId) {
    openDefault();
    if (refusal) standIns.add(lab.store.getState().experiment);
  }
  writeAddress();
  await settle?.();
  const { head, cursor } = lab.store.getState();
  if (savedId && !unsaved)
    lab.say(head < 0 ? "Your answers are back." : `Your run is back, at step ${cursor}.`);
}

/** Settles once a run is open: the one from before a reload, the link's, or the default preset. */
export function startLab(): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let lastChange = -Infinity;
  lab.store.subscribe((state, before) => {
    if (state.experiment === before.experiment) return;
    clearTimeout(timer);
    // A lone change is written at once, so that a reload straight after it keeps it.
    timer = setTimeout(
      writeAddress,
      performance.now() - lastChange > ADDRESS_DELAY_MS ? 0 : ADDRESS_DELAY_MS,
    );
    lastChange = performance.now();
  });
  autosave.store.subscribe((state, before) => state.savedId !== before.savedId && writeAddress());
  const unsubscribe = autosave.store.subscribe(({ savedId }) => {
    if (!savedId) return;
    unsubscribe();
    // A browser that agrees does not clear the saved runs out when the disk fills.
    void navigator.storage?.persist();
  });
  lab.store.subscribe(({ registry }, before) => {
    if (registry === before.registry || !isStandingIn()) return;
    for (const { id } of lab.store.getState().messages) lab.dismiss(id);
    void openAddress();
  });
  addEventListener("hashchange", () => void openAddress());
  // A hidden page may be closed without another word, and its views have not followed the cursor.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return lab.feeds.refresh();
    notePlace();
    void autosave.flush();
  });
  keepAwakeWhilePlaying(lab.store);
  followData();
  keepOffline(lab);
  watchBackend(lab);
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload" ? reopen(lastPlace.getState()) : openAddress();
}
