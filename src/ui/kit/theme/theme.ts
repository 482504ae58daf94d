import { useSyncExternalStore } from "react";
import type { Tone } from "../../../../envs/drawing";
import { preference, usePreferences } from "../preferences";
import { ARM_STYLES } from "./arms";

export type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");

/** The theme follows the system until the user chooses one. */
const choice = preference<{ readonly chosen?: Theme }>("theme", {});
const currentTheme = (): Theme => choice.getState().chosen ?? (system.matches ? "dark" : "light");

function watchTheme(changed: () => void): () => void {
  system.addEventListener("change", changed);
  const stop = usePreferences.subscribe(changed);
  return () => {
    system.removeEventListener("change", changed);
    stop();
  };
}

export function useTheme(): Theme {
  return useSyncExternalStore(watchTheme, currentTheme);
}

export function chooseTheme(chosen: Theme): void {
  choice.setState({ chosen });
}

function paint(): void {
  const theme = currentTheme();
  const root = document.documentElement;
  root.dataset.theme = theme;
  ARM_STYLES.forEach((style, index) => root.style.setProperty(`--arm-${index}`, style[theme]));
}

/** Applies the theme to the document, now and whenever it changes. */
export function startTheme(): void {
  watchTheme(paint);
  paint();
}

/** The present value of a token such as `--ink`, for a canvas, which cannot read CSS variables. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}

export function toneColour(tone: Tone | undefined): string {
  return tone ? `var(--tone-${tone})` : "none";
}
