import { useCallback, useState, type RefCallback } from "react";

export interface Size {
  readonly width: number;
  readonly height: number;
  /** Pixels to the rem, which grows with the window. */
  readonly rem: number;
}

/** An element's size in pixels, which is 0 × 0 until it has been laid out. */
export function useSize(): [RefCallback<Element>, Size] {
  const [size, setSize] = useState<Size>({ width: 0, height: 0, rem: 16 });
  const ref = useCallback((element: Element) => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({
        width: Math.floor(contentRect.width),
        height: Math.floor(contentRect.height),
        rem: parseFloat(getComputedStyle(document.documentElement).fontSize),
      }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}
