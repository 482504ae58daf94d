/** Parts that the forms of a sweep, a comparison and a claim share. */
import { Check, X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { Config, Path } from "../../config";
import { allowedValues } from "../../config/values";
import { type Setting } from "../../config/settings";
import { pageRegistry, useRegistry } from "../state";
import { Button, IconButton, Select, TextField, type Option } from "../kit";
import styles from "./sweep.module.css";

interface TogglesProps {
  label: string;
  options: readonly Option[];
  chosen: readonly string[];
  /** In the order of the options. */
  onChange(chosen: string[]): void;
}

export function Toggles({ label, options, chosen, onChange }: TogglesProps): ReactElement {
  const values = options.map(({ value }) => value);
  return (
    <div className={`row ${styles.choices}`} role="group" aria-label={label}>
      {options.map(({ value, label }) => (
        <Button
          key={value}
          size="small"
          icon={chosen.includes(value) ? Check : undefined}
          aria-pressed={chosen.includes(value)}
          onClick={() => onChange(values.filter((other) => chosen.includes(other) !== (other === value)))}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

const SIZES = { seeds: "Seeds", seed: "First seed", steps: "Steps" } as const;
type Size = keyof typeof SIZES;

interface SizesProps {
  keys: readonly Size[];
  draft: Record<Size, string>;
  onChange(patch: Partial<Record<Size, string>>): void;
}

export function Sizes({ keys, draft, onChange }: SizesProps): ReactElement {
  return (
    <div className={styles.sizes}>
      {keys.map((key) => (
        <TextField
          key={key}
          label={SIZES[key]}
          inputMode="numeric"
          value={draft[key]}
          onValueChange={(text) => onChange({ [key]: text })}
        />
      ))}
    </div>
  );
}

/** A link or an old draft may name a setting that does not exist, or whose module is not loaded. */
export function aboutSetting(path: string): { setting?: Setting; options?: Option[]; allowed?: string } {
  const { settings } = pageRegistry();
  if (!Object.hasOwn(settings, path)) return {};
  const setting = settings[path as Path];
  const choices =
    setting.type === "boolean" ? ["false", "true"] : setting.type === "choice" ? setting.choices : undefined;
  return {
    setting,
    options: choices?.map((value) => ({ value, label: value })),
    allowed: allowedValues(setting),
  };
}

interface LineProps {
  path: string;
  /** Names the button that removes the line. */
  removal: string;
  onRemove(): void;
  /** The value, and perhaps one more field. */
  children: ReactNode;
}

export function SettingLine({ path, removal, onRemove, children }: LineProps): ReactElement {
  return (
    <li className={styles.setting}>
      <div>
        <b>{aboutSetting(path).setting?.label ?? "Unknown setting"}</b>
        <br />
        <code className="muted">{path}</code>
      </div>
      {children}
      <IconButton icon={X} label={removal} onClick={onRemove} />
    </li>
  );
}

interface PickerProps {
  label: string;
  /** It leaves out the settings of other environments than theirs. */
  configs: readonly Config[];
  offers(path: Path): boolean;
  onPick(path: Path): void;
}

export function SettingPicker({ label, configs, offers, onPick }: PickerProps): ReactElement {
  const { sections, settings } = useRegistry();
  const options = sections
    .filter(({ env }) => !env || configs.some((config) => config.env === env))
    .flatMap(({ title, paths }) =>
      paths
        .filter(offers)
        .map((path) => ({ value: path, label: settings[path].label, description: `${title} · ${path}` })),
    );
  return (
    <Select<Path> {...{ label, options }} placeholder={label} value={undefined} onValueChange={onPick} />
  );
}
