import { Slider as Radix } from "radix-ui";
import type { ReactElement } from "react";

export interface SliderMark {
  readonly value: number;
  readonly label?: string;
  readonly colour?: string;
}

interface SliderProps {
  /** For screen readers. Show a label of your own beside the slider. */
  label: string;
  value: number;
  valueText?: string;
  min: number;
  max: number;
  step: number;
  /** Shades the track up to this value, as a player shades what it has loaded. */
  filled?: number;
  marks?: readonly SliderMark[];
  disabled?: boolean;
  /** While dragging. */
  onValueChange(value: number): void;
  /** On letting go, and after each key. */
  onValueCommit?(value: number): void;
}

export function Slider(props: SliderProps): ReactElement {
  const { label, value, valueText, min, max, step, filled = min, marks = [], disabled } = props;
  const along = (at: number): string => `${(100 * Math.max(0, at - min)) / (max - min)}%`;
  return (
    <Radix.Root
      className="slider"
      {...{ min, max, step, disabled }}
      value={[value]}
      onValueChange={([next]) => props.onValueChange(next)}
      onValueCommit={([next]) => props.onValueCommit?.(next)}
    >
      <Radix.Track className="slider-track">
        <span className="slider-range slider-filled" style={{ width: along(filled) }} />
        <Radix.Range className="slider-range" />
      </Radix.Track>
      <span className="slider-marks" aria-hidden>
        {marks.map((mark, index) => (
          <span key={index} className="slider-mark" style={{ left: along(mark.value), color: mark.colour }}>
            {mark.label && <span>{mark.label}</span>}
          </span>
        ))}
      </span>
      <Radix.Thumb className="slider-thumb" aria-label={label} aria-valuetext={valueText} />
    </Radix.Root>
  );
}
