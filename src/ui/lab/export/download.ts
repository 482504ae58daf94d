import { svgAddress } from "./figure";

/** A figure three panels wide comes to over 500 dots an inch across a page. */
const PNG_SCALE = 4;

/** A name that every file system takes, from text that the user may have typed. */
export function fileName(title: string, extension: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["run"];
  return `${[...words.join("-")].slice(0, 60).join("")}.${extension}`;
}

export async function pngOf(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = svgAddress(svg);
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export function download(name: string, contents: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(contents),
  });
  link.click();
  // Some browsers read the address only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
