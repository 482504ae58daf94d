import { useEffect, useState } from "react";

/** The answer to `ask`, which must be memoised. It is undefined until that very question has been answered. */
export function useAsked<T>(ask: () => Promise<T | undefined>): T | undefined {
  const [answered, setAnswered] = useState<{ ask: unknown; answer?: T }>();
  useEffect(() => {
    let wanted = true;
    void ask().then((answer) => wanted && setAnswered({ ask, answer }));
    return () => void (wanted = false);
  }, [ask]);
  return answered?.ask === ask ? answered.answer : undefined;
}
