export type { StepRecord as Transcript } from "./views";
