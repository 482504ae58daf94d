/** The models that the lab offers. Each is pinned to a revision, and each of its files to a hash. */
import { DEFAULT_MODEL } from "../agents/language/settings";
import { InputError, quote } from "../schema/errors";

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

const SMOLLM2_TOKENIZER: readonly ListedFile[] = [
  {
    name: "generation_config.json",
    size: 132,
    sha256: "87b916edaaab66b3899b9d0dd0752727dff6666686da0504d89ae0a6e055a013",
  },
  {
    name: "tokenizer_config.json",
    size: 3764,
    sha256: "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
  },
  {
    name: "tokenizer.json",
    size: 2_104_556,
    sha256: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
  },
];

export const OFFERED_MODELS: readonly OfferedModel[] = [
  {
    name: DEFAULT_MODEL,
    title: "SmolLM2 135M",
    memoryBytes: 1e9,
    revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    files: [
      {
        name: "config.json",
        size: 861,
        sha256: "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
      },
      ...SMOLLM2_TOKENIZER,
      {
        name: "model.safetensors",
        size: 269_060_552,
        sha256: "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
      },
    ],
  },
  {
    name: "HuggingFaceTB/SmolLM2-360M-Instruct",
    title: "SmolLM2 360M",
    memoryBytes: 1.6e9,
    revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
    files: [
      {
        name: "config.json",
        size: 846,
        sha256: "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee",
      },
      ...SMOLLM2_TOKENIZER,
      {
        name: "model.safetensors",
        size: 723_674_912,
        sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
      },
    ],
  },
];

export function offeredModel(name: string): OfferedModel | undefined {
  return OFFERED_MODELS.find((model) => model.name === name);
}

export function sizeOf({ files }: Pick<Listing, "files">): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

/** `owner/model`, or `owner/model@revision`, where that is a branch, a tag, a commit or such as `refs/pr/1`. */
export function splitName(name: string): { repository: string; revision: string } {
  if (!/^\w[\w.-]*\/\w[\w.-]*(@\w[\w.-]*(\/\w[\w.-]*)*)?$/.test(name) || /\.\.|--/.test(name))
    throw new InputError(`${quote(name)} is neither a folder nor a Hugging Face name, such as owner/model.`);
  const [repository, revision = "main"] = name.split("@");
  return { repository, revision };
}
