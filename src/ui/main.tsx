import "./kit/theme/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { followClaimLink } from "./papers/link";
import { loadServedEnvironments, startLab } from "./state";
import { startTheme } from "./kit/theme/theme";

startTheme();
followClaimLink();
void loadServedEnvironments().then(() => {
  void startLab();
  createRoot(document.getElementById("root") as HTMLElement).render(<App />);
});
