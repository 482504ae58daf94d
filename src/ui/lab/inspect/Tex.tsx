import katex from "katex";
import "katex/dist/katex.min.css";
import { useMemo, type ReactElement } from "react";

/** A formula of ours, never a user's text. It is set inline, so that it wraps on a narrow screen. */
export function Tex({ children }: { children: string }): ReactElement {
  const __html = useMemo(() => katex.renderToString(`\\displaystyle ${children}`), [children]);
  return <span dangerouslySetInnerHTML={{ __html }} />;
}
