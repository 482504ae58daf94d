import { useLab } from "../../state";

/** The cursor's step, or the last step of an arm that ended before it. Undefined while the arm catches up. */
export function useReachedStep(armId: number): number | undefined {
  return useLab(({ cursor, progress }) => {
    const { head = -1, ended } = progress[armId] ?? {};
    return head >= cursor ? cursor : ended && head;
  });
}
