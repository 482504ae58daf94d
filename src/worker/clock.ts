import { expose } from "comlink";

// Browsers slow the timers of a hidden page to one a minute, and leave those of its workers alone.
expose((ms: number) => new Promise((resolve) => setTimeout(resolve, ms)));
