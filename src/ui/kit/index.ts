import "./controls.css";
import "./surfaces.css";

export { ArmMark, ArmName } from "./ArmMark";
export { Button, Hint, IconButton } from "./Button";
export { Choices } from "./Choices";
export { Dialog, type DialogProps } from "./Dialog";
export { useSingleClicks } from "./doubleClicks";
export { DraftField } from "./DraftField";
export { FileButton } from "./FileButton";
export { Menu, MenuHeading, MenuItem, MenuSeparator } from "./Menu";
export { Popover } from "./Popover";
export { Select, type Option } from "./Select";
export { Slider, type SliderMark } from "./Slider";
export { Badge, Bar, Callout, Card, type Mood } from "./Surfaces";
export { Switch } from "./Switch";
export { Tabs } from "./Tabs";
export { TextField } from "./TextField";
export { useSize, type Size } from "./useSize";
