import { useMemo, type ComponentProps, type MouseEvent, type ReactElement } from "react";
import type { Look } from "../../analysis/figure";
import { sizeOf } from "../../analysis/figure/svg";
import { useSize } from "../kit";
import { useTheme } from "../kit/theme/theme";
import styles from "./sweep.module.css";

/** Any narrower, and a panel's ticks would be too small to read. */
const PANEL_REM = 16;
const MOST_COLUMNS = 3;
/** The most that a drawing is enlarged, in rem for each of its pixels. */
const MOST_REM_A_PIXEL = 0.075;

/** The two places that a dot or a tile carries. */
export interface Dot {
  readonly arm: number;
  readonly seed: number;
}

interface FigureProps extends ComponentProps<"div"> {
  /** Gives an SVG document. It is called again only if it or the look changes. */
  draw(look: Look): string;
  /** `Runs` serves the keyboard. */
  onPress?(dot: Dot | undefined, event: MouseEvent): void;
}

/** A figure in the page's theme, with as many panels to a row as fit. Children lie over it. */
export function Figure({ draw, onPress, children, ...rest }: FigureProps): ReactElement {
  const theme = useTheme();
  const [ref, { width, rem }] = useSize();
  const columns = Math.max(1, Math.min(MOST_COLUMNS, Math.floor(width / rem / PANEL_REM)));
  const markup = useMemo(() => ({ __html: draw({ theme, columns }) }), [draw, theme, columns]);
  const maxWidth = `${MOST_REM_A_PIXEL * sizeOf(markup.__html).width}rem`;

  // On the way down, since a live redraw may replace what was pressed before the button comes up.
  function press(event: MouseEvent): void {
    // The second press of a double click on whatever opened the figure would land here.
    if (event.button !== 0 || event.detail > 1) return;
    const { arm, seed } = (event.target as SVGElement).dataset;
    onPress?.(arm ? { arm: Number(arm), seed: Number(seed) } : undefined, event);
  }

  return (
    <div ref={ref}>
      <div className={styles.figure} style={{ maxWidth }} onMouseDown={press} {...rest}>
        <div dangerouslySetInnerHTML={markup} />
        {children}
      </div>
    </div>
  );
}
