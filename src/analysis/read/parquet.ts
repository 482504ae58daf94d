// Rows in Parquet, one group of them at a time.
import { parquetMetadataAsync, parquetReadObjects, parquetSchema, type AsyncBuffer } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError } from "../../config/errors";
import type { Flaws } from "./flaws";
import type { InputFile } from "./input";
import type { RowSink } from "./rows";

/** Enough for the footer of most files, so that asking for the columns reads little else. */
const FOOTER_BYTES = 2 ** 13;

function bufferOf(file: InputFile): AsyncBuffer {
  return { byteLength: file.size, slice: (start, end) => file.slice(start, end) };
}

function damaged(error: unknown): never {
  throw new InputError("It is a Parquet file that is damaged or still being written.", { cause: error });
}

export async function parquetColumns(file: InputFile): Promise<string[]> {
  const metadata = await parquetMetadataAsync(bufferOf(file), { initialFetchSize: FOOTER_BYTES });
  return parquetSchema(metadata).children.map(({ element }) => element.name);
}

export async function readParquet(input: InputFile, reader: Flaws & RowSink): Promise<void> {
  const file = bufferOf(input);
  const metadata = await parquetMetadataAsync(file, { initialFetchSize: FOOTER_BYTES }).catch(damaged);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }).catch(damaged);
    for (const row of rows) {
      reader.line++;
      reader.fields(row);
    }
    rowStart = rowEnd;
  }
}
