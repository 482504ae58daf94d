import { useCallback, useMemo, useSyncExternalStore } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Config } from "../../config";
import { environmentOf, policyOf, type Environment } from "../../config/environment";
import type { Arm, Control } from "../../formats/experiment";
import type { Activity } from "../../messages";
import type { Abilities, Views } from "../../messages/views";
import { PRESETS } from "../../config/presets";
import type { Registry } from "../../config/registry";
import { lab } from "./instance";
import { markersOf } from "./markers";
import { isRemedyOn } from "./remedy";
import type { LabState, Loaded, Marker, Measurement, Series } from "./types";

/** A slice of the state. The selector must give a stable value: a field, not a new object. */
export function useLab<Slice>(selector: (state: LabState) => Slice): Slice {
  return useStore(lab.store, selector);
}

export function useArms(): readonly Arm[] {
  return useLab((state) => state.experiment.arms);
}

/** The environment, for drawing states and reading replies. */
export function useEnvironment(): Environment {
  const config = useLab((state) => state.experiment.config);
  return useMemo(() => environmentOf(config), [config]);
}

/** What the policy can do. */
export function useAbilities(): Abilities {
  return useLab((state) => policyOf(state.experiment.config).can);
}

/** What an arm is doing, while the cursor waits for a slow step of it. */
export function useActivity(armId: number): Activity | undefined {
  const told = useStore(lab.coordinator.activity, (arms) => arms[armId]);
  return useLab(({ progress, cursor, status }) => {
    const head = progress[armId]?.head ?? -1;
    const isAwaited =
      status === "playing"
        ? head <= cursor
        : head < cursor && status !== "failed" && (head >= 0 || status !== "paused");
    return isAwaited && told && (told.phase === "loading" || told.step > head) ? told : undefined;
  });
}

/** What controls show: the settings of an arm's next step after the cursor. By default, the selected arm's. */
export function useConfig(armId?: number): Config {
  return useLab(useShallow(() => lab.settings(armId)));
}

/** The main switch: its label, and whether it is on for an arm (by default the selected one). */
export function useRemedy(armId?: number): { label: string; on: boolean } {
  const preset = useLab((state) => state.experiment.preset);
  return { label: PRESETS[preset].remedy.label, on: isRemedyOn(preset, useConfig(armId)) };
}

/** Whether the link locks a control. Controls disable themselves; actions do not check, so lessons still act. */
export function useLocked(control: Control): boolean {
  return useLab((state) => state.experiment.locked.includes(control));
}

/** One metric for each arm, in the order of the arms. The array is new whenever there are new points. */
export function useSeries(key: string): readonly (Series & { readonly arm: Arm })[] {
  const arms = useArms();
  const progress = useLab((state) => state.progress);
  return useMemo(
    () => arms.filter(({ id }) => progress[id]).map((arm) => ({ ...lab.series(arm.id, key), arm })),
    [arms, progress, key],
  );
}

/** A metric's measurement at the cursor, with the step at which it was taken. */
export function useMeasurement(armId: number, key: string): Measurement | undefined {
  return useLab(useShallow(() => lab.measurement(armId, key)));
}

/** Why an arm has no value and no view at the cursor. Undefined if it is there, and while the run loads. */
export function useAbsence(armId: number): string | undefined {
  return useLab(({ progress, cursor, recorded }) => {
    const { head, ended } = progress[armId] ?? { head: -1 };
    if (cursor <= Math.max(0, head)) return undefined;
    const [reached, wanted] = [Math.max(0, head), cursor].map((step) => step.toLocaleString("en"));
    if (recorded) return `Not recorded after step ${reached}`;
    if (!ended) return `Catching up: step ${reached} of ${wanted}`;
    return ended === "diverged" ? `Diverged after step ${reached}` : `Stopped at step ${reached}`;
  });
}

export function useMetricKeys(): readonly string[] {
  const joined = useLab(() => lab.metricKeys().join("\n"));
  return useMemo(() => (joined ? joined.split("\n") : []), [joined]);
}

/** Every arm's changes of setting, a controller's included. Those of a shared link may lie ahead of `head`. */
export function useMarkers(): readonly Marker[] {
  const experiment = useLab((state) => state.experiment);
  const progress = useLab((state) => state.progress);
  // As text, so that new steps without a new marker give the same array.
  const text = useMemo(
    () => progress && JSON.stringify(markersOf(experiment, lab.series)),
    [experiment, progress],
  );
  return useMemo(() => JSON.parse(text), [text]);
}

export function useRegistry(): Registry {
  return useLab((state) => state.registry);
}

/**
 * An arm's view at the cursor. It is computed only while some component uses it, about once a second while
 * playing, and exactly at the cursor once paused.
 */
export function useView<Kind extends keyof Views>(kind: Kind, armId: number): Loaded<Views[Kind]> {
  const subscribe = useCallback((notify: () => void) => lab.feeds.watch(kind, armId, notify), [kind, armId]);
  return useSyncExternalStore(subscribe, () => lab.feeds.read(kind, armId));
}
