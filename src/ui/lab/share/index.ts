/**
 * `Banners` is small and always mounted, so it is imported from here. Load the dialogs and `QrCode` from their
 * own files with `lazy`.
 */
export { Banners } from "./Banners";
