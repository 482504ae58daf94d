import "./theme/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { followClaimLink } from "./gallery/link";
import { loadServedEnvironments, startLab } from "./lab";
import { startTheme } from "./theme/theme";

startTheme();
followClaimLink();
void loadServedEnvironments().then(() => {
  void startLab();
  createRoot(document.getElementById("root") as HTMLElement).render(<App />);
});
