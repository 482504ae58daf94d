import { Check, ChevronDown, FileText, GraduationCap, X } from "lucide-react";
import type { ReactElement } from "react";
import { Button, Menu, MenuItem, MenuSeparator } from "../../kit";
import { useLab, useLocked } from "../../state";
import { openDialog } from "../../state/screen";
import { LESSONS } from "../course";
import { director, useLeftLesson } from "./guide";

export function LessonMenu(): ReactElement {
  const open = useLab((state) => state.experiment.lesson);
  const left = useLeftLesson();
  const locked = useLocked("task");
  const trigger = (
    <Button variant="quiet" icon={GraduationCap}>
      Lessons <ChevronDown aria-hidden className="muted" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {LESSONS.map((lesson, index) => (
        <MenuItem
          key={lesson.id}
          description={lesson.summary}
          aside={lesson.id === open && <Check role="img" aria-label="open now" />}
          disabled={locked && lesson.id !== (open ?? left?.id)}
          onSelect={() => director.start(lesson)}
        >
          {index + 1}. {lesson.title}
        </MenuItem>
      ))}
      {(open || left) && (
        <>
          <MenuSeparator />
          <MenuItem icon={FileText} onSelect={() => openDialog("report")}>
            Your report so far
          </MenuItem>
          {open && (
            <MenuItem icon={X} disabled={locked} onSelect={() => director.leave()}>
              Leave the lesson, and keep its run
            </MenuItem>
          )}
        </>
      )}
    </Menu>
  );
}
