import { Component, type ReactNode } from "react";
import { lab } from "../state";

/** A view that fails, or cannot be fetched on a dropped connection, must not take the running page with it. */
export class Guard extends Component<{ children: ReactNode; onFail?: () => void }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidCatch({ message }: Error): void {
    this.props.onFail?.();
    lab.say(
      `A view could not be shown (${message}). The run is unharmed; reload the page to try again.`,
      "error",
    );
  }

  override render(): ReactNode {
    return this.state.failed ? null : this.props.children;
  }
}
