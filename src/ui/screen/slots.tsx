import { lazy, Suspense, type ComponentType, type ReactElement } from "react";

const FILES = import.meta.glob("../{lessons,learn,inspect,benchmark}/{LessonBar,LessonMenu,*Dialog}.tsx");

/** The component in the file of this name, if there is one. */
export function slot<Props extends object>(name: string): ComponentType<Props> {
  const load = Object.entries(FILES).find(([path]) => path.endsWith(`/${name}.tsx`))?.[1];
  if (!load) return () => null;
  const Loaded = lazy<ComponentType<Props>>(async () => ({
    default: ((await load()) as Record<string, ComponentType<Props>>)[name],
  }));
  return (props: Props): ReactElement => (
    <Suspense>
      <Loaded {...props} />
    </Suspense>
  );
}
