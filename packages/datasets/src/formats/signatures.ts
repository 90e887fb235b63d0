/* eslint-disable no-control-regex -- signatures are bytes */
import { TwosidedError } from "@twosided/core-math";

const READ = {
  parquet: /^PAR1/,
  arrow: /^ARROW1/,
  "arrow-stream": /^\xff\xff\xff\xff/,
  zip: /^PK(\x03\x04|\x05\x06)/,
  // JSON has no comments, but its reader can say so, and the reader of CSV cannot.
  "json-lines": /^(\xef\xbb\xbf)?\s*((#|\/\/|```).*[\r\n]\s*)*\{\s*["}]/,
  "json-array": /^(\xef\xbb\xbf)?\s*\[\s*[{[]/,
};

const inPandas = (call: string): string =>
  `Convert it in pandas, with ${call}.to_parquet("data.parquet").`;
const UNPACK = "Unpack it, or compress it with gzip or zip.";
const NO_TABLE =
  "It holds no table that can be read. Choose a file of data, such as CSV or Parquet.";

/** Formats with no well-kept reader in JavaScript, and files that are no table. */
const REFUSED: [RegExp, string, string][] = [
  [
    /^(<stata_dta>|[\x66-\x73][\x01\x02]\x01)/,
    "a Stata .dta file",
    `${inPandas("read_stata(path)")} Or, in Stata, run: export delimited data.csv`,
  ],
  [/^\$FL[23]@/, "an SPSS file", inPandas("read_spss(path)")],
  [/^\0{12}\xc2\xea\x81\x60/, "a SAS file", inPandas("read_sas(path)")],
  [/^(RDX\d\n|X\n\0)/, "an R data file", "Convert it in R, with arrow::write_parquet()."],
  [/^\x80[\x02-\x05]/, "a Python pickle", inPandas("read_pickle(path)")],
  [/^FEA1/, "a Feather file of version 1", inPandas("read_feather(path)")],
  [/^SQLite format/, "an SQLite database", "Export the table as CSV."],
  [
    /^\xd0\xcf\x11\xe0/,
    "an .xls workbook, or one with a password",
    "Save it as .xlsx, with no password.",
  ],
  [
    /^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!)/,
    "compressed by bzip2, xz, Zstandard, 7-Zip or RAR",
    UNPACK,
  ],
  [/^[^]{257}ustar[\0 ]/, "a tar archive", UNPACK],
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF[^]{4}WEBP|II\*\0|MM\0\*)/, "an image", NO_TABLE],
  [/^%PDF-\d/, "a PDF document", NO_TABLE],
  // Zero bytes alone may be padding in text, and UTF-16 has control bytes too.
  [/^(?!\xff\xfe|\xfe\xff)(?=[^]*\0\0)[^]*[\x01-\x08]/, "binary data", NO_TABLE],
];

/** The format that a file's first bytes tell. One that cannot be read is refused by name. */
export function formatOf(head: string): keyof typeof READ | "text" {
  const [format] = Object.entries(READ).find(([, signature]) => signature.test(head)) ?? [];
  if (format) return format as keyof typeof READ;
  const [, name, advice] = REFUSED.find(([signature]) => signature.test(head)) ?? [];
  if (name) throw new TwosidedError("unsupported", `This is ${name}. ${advice}`);
  return "text";
}
