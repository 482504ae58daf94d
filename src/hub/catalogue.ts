/** The models that the lab offers. Each is pinned to a revision, and each of its files to a hash. */
import { DEFAULT_MODEL } from "../agents/language/settings";
import { InputError, quote } from "../config/errors";

export interface ListedFile {
  readonly name: string;
  readonly size: number;
  readonly sha256?: string;
}

/** The files of a model at one revision. */
export interface Listing {
  readonly revision: string;
  readonly files: readonly ListedFile[];
}

export interface OfferedModel extends Listing {
  readonly name: string;
  readonly title: string;
  /** About what a run takes, with six trained blocks. */
  readonly memoryBytes: number;
}

/** Each file's size and SHA-256, in the order of download. */
type Pins = Readonly<Record<string, readonly [number, string]>>;

const listed = (pins: Pins): ListedFile[] =>
  Object.entries(pins).map(([name, [size, sha256]]) => ({ name, size, sha256 }));

const SMOLLM2_TOKENIZER: Pins = {
  "generation_config.json": [132, "87b916edaaab66b3899b9d0dd0752727dff6666686da0504d89ae0a6e055a013"],
  "tokenizer_config.json": [3764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"],
  "tokenizer.json": [2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"],
};

export const OFFERED_MODELS: readonly OfferedModel[] = [
  {
    name: DEFAULT_MODEL,
    title: "SmolLM2 135M",
    memoryBytes: 1e9,
    revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    files: listed({
      "config.json": [861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"],
      ...SMOLLM2_TOKENIZER,
      "model.safetensors": [269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"],
    }),
  },
  {
    name: "HuggingFaceTB/SmolLM2-360M-Instruct",
    title: "SmolLM2 360M",
    memoryBytes: 1.6e9,
    revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
    files: listed({
      "config.json": [846, "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"],
      ...SMOLLM2_TOKENIZER,
      "model.safetensors": [723_674_912, "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"],
    }),
  },
];

export function offeredModel(name: string): OfferedModel | undefined {
  return OFFERED_MODELS.find((model) => model.name === name);
}

export function sizeOf({ files }: Pick<Listing, "files">): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

/** `owner/model`, or `owner/model@revision`, where that is a branch, a tag, a commit or such as `refs/pr/1`. */
export const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*(@\w[\w.-]*(\/\w[\w.-]*)*)?$/;

export function splitName(name: string): { repository: string; revision: string } {
  if (!HUB_NAME.test(name) || /\.\.|--/.test(name))
    throw new InputError(`${quote(name)} is neither a folder nor a Hugging Face name, such as owner/model.`);
  const [repository, revision = "main"] = name.split("@");
  return { repository, revision };
}
