import { createJSONStorage, persist } from "zustand/middleware";
import { createStore } from "zustand/vanilla";
import { definitionOf } from "../../schema/config/environment";
import type { Experiment } from "../../schema/formats/experiment";
import { hasExperiment, writeFragment } from "../../schema/formats/link";
import { PLUGIN_ENVIRONMENTS } from "../../schema/plugins/loaded";
import { DEFAULT_PRESET, OWN_PRESET } from "../../schema/presets";
import { watchBackend } from "./backendWatch";
import { autosave, lab } from "./instance";
import { keepOffline } from "./offline";
import { openLink, openSaved } from "./open";
import { served } from "./served";
import { keepAwakeWhilePlaying } from "./task";

/** Safari refuses more than a few rewrites of the address a second. */
const ADDRESS_DELAY_MS = 400;

/**
 * What opened in place of a link that could not. Until it is used the address stays as it was, so that the link
 * or the saved run opens once its plugin is served.
 */
let standIn: Experiment | undefined;

const lastEntry = createStore<{ savedId?: string }>()(
  persist(() => ({}), { name: "collapse-lab-entry", storage: createJSONStorage(() => sessionStorage) }),
);

function isStandingIn(): boolean {
  const { experiment, head } = lab.store.getState();
  return experiment === standIn && head <= 0;
}

/**
 * The address always holds the open experiment, so it can be copied or bookmarked. The tab's history entry
 * names the saved run, so a reload goes on with it while the same address elsewhere starts afresh.
 */
function writeAddress(): void {
  if (!lab.store.getState().runId || isStandingIn()) return;
  const entry = { savedId: autosave.store.getState().savedId };
  history.replaceState(entry, "", writeFragment(lab.store.getState().experiment));
  lastEntry.setState(entry);
}

/** A browser empties the history entry at the reload that makes the page cross-origin isolated. */
function restoreEntry(): void {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (!history.state && navigation?.type === "reload") history.replaceState(lastEntry.getState(), "");
}

/** Whoever serves an environment of their own has come to see that one. */
function openDefault(): void {
  const [env] = PLUGIN_ENVIRONMENTS.keys();
  const opened =
    env && lab.loadPreset(OWN_PRESET, { overrides: { env }, title: definitionOf({ env }).title });
  if (!opened) lab.loadPreset(DEFAULT_PRESET);
}

async function openAddress(): Promise<void> {
  const { hash } = location;
  const savedId: string | undefined = history.state?.savedId;
  if (savedId && savedId === autosave.store.getState().savedId) return;
  const before = lab.store.getState().runId;
  const untouched = () => lab.store.getState().runId === before;
  const unsaved = savedId && (await openSaved(savedId));
  if (savedId && !unsaved) lab.say(`Your run is back, at step ${lab.store.getState().cursor}.`);
  const refusal = untouched() && hasExperiment(hash) && (await openLink(hash));
  if (unsaved) lab.say(refusal ? unsaved : `${unsaved} Its experiment starts again from step 0.`, "error");
  else if (refusal) lab.say(refusal, "error");
  if (!lab.store.getState().runId) {
    openDefault();
    if (refusal) standIn = lab.store.getState().experiment;
  }
  writeAddress();
}

let started: Promise<void> | undefined;

/** Settles once a run is open: the one from before a reload, the link's, or the default preset. */
export function startLab(): Promise<void> {
  if (started) return started;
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
  served.subscribe(({ loads }, before) => {
    if (loads === before.loads || !isStandingIn()) return;
    for (const { id } of lab.store.getState().messages) lab.dismiss(id);
    void openAddress();
  });
  addEventListener("hashchange", () => void openAddress());
  // A hidden page may be closed without another word, and its views have not followed the cursor.
  document.addEventListener("visibilitychange", () =>
    document.hidden ? void autosave.flush() : lab.feeds.refresh(),
  );
  keepAwakeWhilePlaying(lab.store);
  keepOffline(lab.store);
  watchBackend(lab);
  restoreEntry();
  return (started = openAddress());
}
