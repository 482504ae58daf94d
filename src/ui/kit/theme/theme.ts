import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Tone } from "../../../../envs/drawing";
import { ARM_STYLES } from "./arms";

export type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (system.matches ? "dark" : "light");

/** The theme follows the system until the user chooses one. */
interface Themes {
  readonly chosen?: Theme;
  readonly system: Theme;
}

const useThemes = create<Themes>()(
  persist((): Themes => ({ system: systemTheme() }), {
    name: "collapse-lab.theme",
    version: 1,
    partialize: ({ chosen }) => ({ chosen }),
  }),
);

export function useTheme(): Theme {
  return useThemes(({ chosen, system }) => chosen ?? system);
}

export function chooseTheme(chosen: Theme): void {
  useThemes.setState({ chosen });
}

function paint(): void {
  const { chosen, system } = useThemes.getState();
  const theme = chosen ?? system;
  const root = document.documentElement;
  root.dataset.theme = theme;
  ARM_STYLES.forEach((style, index) => root.style.setProperty(`--arm-${index}`, style[theme]));
}

/** Applies the theme to the document, now and whenever it changes. */
export function startTheme(): void {
  system.addEventListener("change", () => useThemes.setState({ system: systemTheme() }));
  useThemes.subscribe(paint);
  paint();
}

/** The present value of a token such as `--ink`, for a canvas, which cannot read CSS variables. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}

export function toneColour(tone: Tone | undefined): string {
  return tone ? `var(--tone-${tone})` : "none";
}
