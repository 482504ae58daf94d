import { hasExperiment, writeFragment } from "../../schema/link";
import { DEFAULT_PRESET } from "../../schema/presets";
import { autosave, lab } from "./instance";
import { keepOffline } from "./offline";
import { openLink, openSaved } from "./open";
import { holdWakeLock } from "./wakeLock";

/** Safari refuses more than a few rewrites of the address a second. */
const ADDRESS_DELAY_MS = 400;

/**
 * The address always holds the open experiment, so it can be copied or bookmarked. The tab's history entry
 * names the saved run, so a reload goes on with it while the same address elsewhere starts afresh.
 */
function writeAddress(): void {
  const { runId, experiment } = lab.store.getState();
  if (runId)
    history.replaceState({ savedId: autosave.store.getState().savedId }, "", writeFragment(experiment));
}

async function openAddress(): Promise<void> {
  const { hash } = location;
  const savedId: string | undefined = history.state?.savedId;
  if (savedId && savedId === autosave.store.getState().savedId) return;
  const before = lab.store.getState().runId;
  const untouched = () => lab.store.getState().runId === before;
  if (savedId) {
    const refusal = await openSaved(savedId);
    if (refusal) lab.say(`${refusal} Its experiment starts again from step 0.`, "error");
    else lab.say(`Your run is back, at step ${lab.store.getState().cursor}.`);
  }
  if (untouched() && hasExperiment(hash)) {
    const refusal = await openLink(hash);
    if (refusal) lab.say(refusal, "error");
  }
  if (!lab.store.getState().runId) lab.loadPreset(DEFAULT_PRESET);
  writeAddress();
}

let started: Promise<void> | undefined;

/** Settles once a run is open: the one from before a reload, the link's, or the default preset. */
export function startLab(): Promise<void> {
  if (started) return started;
  let timer: ReturnType<typeof setTimeout> | undefined;
  lab.store.subscribe((state, before) => {
    if (state.experiment === before.experiment) return;
    clearTimeout(timer);
    timer = setTimeout(writeAddress, ADDRESS_DELAY_MS);
  });
  autosave.store.subscribe((state, before) => state.savedId !== before.savedId && writeAddress());
  addEventListener("hashchange", () => void openAddress());
  // A hidden page may be closed without another word, and its views have not followed the cursor.
  document.addEventListener("visibilitychange", () =>
    document.hidden ? void autosave.flush() : lab.feeds.refresh(),
  );
  holdWakeLock(lab.store);
  keepOffline(lab.store);
  return (started = openAddress());
}
