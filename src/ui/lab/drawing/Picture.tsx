import { memo, type ReactElement } from "react";
import type { Environment } from "../../../../envs/contract";
import type { Drawing, Shape } from "../../../../envs/drawing";
import { toneColour } from "../../kit/theme/theme";

function outline(shape: Shape): ReactElement {
  switch (shape.kind) {
    case "rect":
      return <rect width={shape.width} height={shape.height} rx={shape.radius} />;
    case "circle":
      return <circle r={shape.radius} />;
    case "path":
      return <path d={shape.d} />;
    case "text":
      return (
        <text
          fontSize={shape.size}
          fontWeight={shape.bold ? 650 : 450}
          fontFamily={shape.mono ? "var(--font-mono)" : undefined}
          textAnchor={shape.anchor}
          dominantBaseline="central"
        >
          {shape.text}
        </text>
      );
  }
}

function DrawingView({ drawing, label }: { drawing: Drawing; label: string }): ReactElement {
  return (
    <svg className="picture" viewBox={`0 0 ${drawing.width} ${drawing.height}`} role="img" aria-label={label}>
      {drawing.shapes.map((shape, index) => (
        <g
          key={shape.key === undefined ? index : `key ${shape.key}`}
          className={shape.key === undefined ? undefined : "glides"}
          style={{ translate: `${shape.x}px ${shape.y}px` }}
          fill={toneColour(shape.fill ?? (shape.kind === "text" ? "ink" : undefined))}
          stroke={toneColour(shape.stroke)}
          strokeWidth={shape.strokeWidth}
          opacity={shape.opacity}
        >
          {outline(shape)}
        </g>
      ))}
    </svg>
  );
}

interface PictureProps {
  env: Environment;
  state: unknown;
  /** What a record says of the state. An older one has only this. */
  text?: string;
}

/** A state as its environment draws it, or else as text. It fills the width that it is given. */
export const Picture = memo(function Picture({
  env,
  state,
  text = env.describe(state),
}: PictureProps): ReactElement {
  return env.draw && state !== undefined ? (
    <DrawingView drawing={env.draw(state)} label={text} />
  ) : (
    <pre className="picture">{text}</pre>
  );
});
