import { BUILT_PAGE, host } from "./host.mjs";

await host(BUILT_PAGE, Number(process.argv[2]));
