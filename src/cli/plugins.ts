export { bundle } from "../node/bundle";
export { loadModules, type ModuleFlags } from "../node/modules";
