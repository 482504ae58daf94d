import { Pen, type FigureTheme } from "./pen";
import { MARGIN, sheet, SIZE, type Item } from "./sheet";
import { element, fitted, heading, moved, text, textWidth } from "./svg";

const CELL = { narrowest: 54, widest: 110, height: 42, band: 20, gap: 4 };
const HEAD = 22;
const FOOT = 44;
/** Swatches are pale in both themes, so their letters are always dark. */
const LETTER = { fill: "#191b20", "font-size": 10, "text-anchor": "middle", "pointer-events": "none" };

export interface Swatch {
  readonly name: string;
  readonly letter: string;
  readonly fill: string;
}

export interface Cell {
  /** A tile for each seed, which carries `data-arm` and `data-seed`: the `place` here, and the tile's own. */
  readonly tiles: readonly { readonly swatch: Swatch; readonly tip: string }[];
  readonly place: number;
  /** Under the tiles. */
  readonly value: string;
  /** Frames the cell, and stands beside its value. */
  readonly mark?: string;
}

interface TileAxis {
  readonly title: string;
  readonly labels: readonly string[];
}

interface Tiles {
  /** The document's name, for screen readers. It is not drawn. */
  readonly title: string;
  readonly across: TileAxis;
  readonly up: TileAxis;
  /** Each has rows of cells, from the bottom up. */
  readonly panels: readonly { readonly title: string; readonly rows: readonly (readonly Cell[])[] }[];
  readonly legend: readonly Swatch[];
  readonly notes: readonly string[];
  readonly columns?: number;
  readonly theme?: FigureTheme;
}

function paint({ fill }: Swatch, pen: Pen): Record<string, string> {
  return fill === "none" ? { fill: pen.colours.grid, "fill-opacity": "0.4" } : { fill };
}

function cellSvg({ tiles, place, value, mark }: Cell, x: number, y: number, width: number, pen: Pen): string {
  const inner = width - 2 * CELL.gap;
  const each = inner / tiles.length;
  const drawn = tiles.flatMap(({ swatch, tip }, seed) => {
    const left = x + CELL.gap + seed * each;
    const box = { x: left, y: y + CELL.gap, width: each > 4 ? each - 1 : each, height: CELL.band };
    return [
      element(
        "rect",
        { ...box, ...paint(swatch, pen), "data-arm": place, "data-seed": seed },
        text(tip, {}, "title"),
      ),
      each < 9 ? "" : text(swatch.letter, { x: left + box.width / 2, y: box.y + 13.5, ...LETTER }),
    ];
  });
  const [middle, under] = [x + width / 2, y + CELL.gap + CELL.band + 12];
  const frame = { x: x + 1, y: y + 1, width: width - 2, height: CELL.height - 2, rx: 3, fill: "none" };
  return [
    ...drawn,
    mark
      ? text(`${value} ${mark}`, {
          x: middle,
          y: under,
          "text-anchor": "middle",
          "font-size": 10,
          "font-weight": "bold",
        })
      : pen.small(value, middle, under, "middle", 10),
    mark ? element("rect", { ...frame, stroke: pen.colours.ink, "stroke-width": 1.5 }) : "",
  ].join("");
}

/** Grids over two settings, whose cells have a coloured tile for each seed. */
export function drawTiles(tiles: Tiles): string {
  const { title, across, up, panels, legend, notes, theme = "light", columns: most = 3 } = tiles;
  const pen = new Pen([], theme);
  const widest = (labels: readonly string[]): number =>
    Math.max(...labels.map((label) => textWidth(label, SIZE)));
  const seeds = panels[0].rows[0][0].tiles.length;
  const cell = Math.min(
    CELL.widest,
    Math.max(CELL.narrowest, widest(across.labels) + 8, 10 * seeds + 2 * CELL.gap),
  );
  const left = Math.ceil(Math.min(CELL.widest, widest(up.labels))) + 28;
  const [gridWidth, gridHeight] = [cell * across.labels.length, CELL.height * up.labels.length];
  const titled = Math.max(
    ...panels.map((panel) => textWidth(panel.title, 12)),
    textWidth(across.title, SIZE),
  );
  const panelWidth = left + Math.ceil(Math.max(gridWidth, Math.min(titled, 360))) + 16;
  // The title of the upright axis may be longer than a grid of few rows.
  const top = Math.max(HEAD, Math.ceil((textWidth(up.title, SIZE) - gridHeight) / 2));
  const panelHeight = top + gridHeight + Math.max(FOOT, top);
  const columns = Math.max(1, Math.min(panels.length, most, Math.floor(900 / panelWidth)));

  const foot = top + gridHeight;
  const [column, row] = [
    (place: number) => left + place * cell,
    (place: number) => foot - (place + 1) * CELL.height,
  ];
  const axes = [
    ...across.labels.map((label, place) =>
      text(fitted(label, SIZE, cell - 2), { x: column(place + 0.5), y: foot + 13, "text-anchor": "middle" }),
    ),
    ...up.labels.map((label, place) =>
      text(fitted(label, SIZE, CELL.widest), { x: left - 4, y: row(place) + 18, "text-anchor": "end" }),
    ),
    pen.small(across.title, left + gridWidth / 2, foot + 29, "middle"),
    element("g", { transform: "rotate(-90)" }, pen.small(up.title, -top - gridHeight / 2, 12, "middle")),
  ];
  const placed = panels.map((panel, place) =>
    moved(
      MARGIN + (place % columns) * panelWidth,
      MARGIN + Math.floor(place / columns) * panelHeight,
      heading(panel.title, left + CELL.gap, top - 6, panelWidth - left),
      axes.join(""),
      ...panel.rows.flatMap((cells, y) =>
        cells.map((each, x) => cellSvg(each, column(x), row(y), cell, pen)),
      ),
    ),
  );
  const items = legend.map((swatch): Item => ({
    width: 19 + textWidth(swatch.name, SIZE),
    draw: (x, y) =>
      element("rect", { x, y: y - 11, width: 14, height: 14, ...paint(swatch, pen) }) +
      text(swatch.letter, { x: x + 7, y: y - 0.5, ...LETTER }) +
      text(swatch.name, { x: x + 19, y }),
  }));
  const bottom = MARGIN + Math.ceil(panels.length / columns) * panelHeight - 4;
  return sheet(
    { title, pen, width: Math.max(320, MARGIN + columns * panelWidth), bottom, legend: items, notes },
    placed,
  );
}
