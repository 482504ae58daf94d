import { useState, type ReactElement } from "react";
import { useStore } from "zustand";
import { Button, Callout } from "../../kit";
import { lab, useAbilities, useLab } from "../../state";
import { useLacking } from "../../state/data";
import { autosave } from "../../state/instance";
import { offline, update } from "../../state/offline";
import { served } from "../../state/served";
import { openDialog } from "../../state/screen";
import styles from "./share.module.css";

function FaultBanner(): ReactElement | null {
  const fault = useLab((state) => state.fault);
  const pinned = useLab((state) => state.experiment.backend === "webgpu");
  const can = useAbilities();
  if (!fault) return null;
  const actions = (
    <>
      <Button size="small" variant="primary" onClick={lab.recover}>
        {fault.kind === "diverged" ? `Go back to step ${fault.goodStep}` : "Try again"}
      </Button>
      {fault.kind === "failed" && !can.startUnasked && (
        <Button size="small" onClick={() => openDialog("model")}>
          Model and prompt
        </Button>
      )}
      {fault.kind === "failed" && pinned && (
        <Button size="small" onClick={() => void lab.setBackend("wasm")}>
          Start again on WASM
        </Button>
      )}
    </>
  );
  return (
    <Callout mood="bad" actions={actions}>
      {fault.text}
      {fault.kind === "diverged" && ` The last good checkpoint is at step ${fault.goodStep}.`}
    </Callout>
  );
}

function PluginBanners(): ReactElement[] {
  return useStore(served, (state) => state.faults).map((fault) => (
    <Callout key={fault} mood="bad">
      {fault} Fix the file and save it; until then, any earlier version of it stays in use.
    </Callout>
  ));
}

function DataBanner(): ReactElement | null {
  const [lacking] = useLacking((state) => state.files);
  const [dismissed, setDismissed] = useState<string>();
  if (!lacking || lacking.digest === dismissed) return null;
  const actions = (
    <Button size="small" onClick={() => openDialog("own")}>
      Open the file
    </Button>
  );
  return (
    <Callout mood="warn" actions={actions} onDismiss={() => setDismissed(lacking.digest)}>
      This run trains on {lacking.file}, which links and run files name but do not carry.
    </Callout>
  );
}

function StorageBanner(): ReactElement | null {
  const problem = useStore(autosave.store, (state) => state.problem);
  const [dismissed, setDismissed] = useState<string>();
  if (!problem || problem === dismissed) return null;
  const actions = (
    <Button size="small" onClick={() => openDialog("runs")}>
      Runs and files
    </Button>
  );
  return (
    <Callout mood="warn" actions={actions} onDismiss={() => setDismissed(problem)}>
      {problem}, so this run is not being saved. Runs saved earlier are untouched. To keep this one, export
      its run file.
    </Callout>
  );
}

function UpdateBanner(): ReactElement | null {
  const waiting = useStore(offline, (state) => state.waiting);
  const playing = useLab((state) => state.status === "playing");
  const [dismissed, setDismissed] = useState(false);
  if (!waiting || playing || dismissed) return null;

  async function reload(): Promise<void> {
    await autosave.flush();
    if (!(await update()))
      lab.say("Close the lab's other tabs first, so that the update interrupts none of them.");
  }

  const actions = (
    <Button size="small" onClick={() => void reload()}>
      Update and reload
    </Button>
  );
  return (
    <Callout actions={actions} onDismiss={() => setDismissed(true)}>
      A new version of Collapse Lab is ready. It waits until you ask for it, or come back later.
    </Callout>
  );
}

/** What has stopped training or saving, and the notice of a new version. It floats, so it moves nothing. */
export function Banners(): ReactElement {
  return (
    <div className={styles.banners}>
      <PluginBanners />
      <DataBanner />
      <FaultBanner />
      <StorageBanner />
      <UpdateBanner />
    </div>
  );
}
