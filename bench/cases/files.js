import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { sum } from "@twosided/core-math";
import { readExpedia, readSvmlight, readTable, readTrivago, toParquet } from "@twosided/datasets";
import { python, sameNumbers } from "../harness/peers.js";
import { repeatRows, workbook, writeMixed, writeSessions, zipped } from "../inputs/files.js";

const EXPEDIA = "data/expedia/train-sample.csv.gz";
const SIZES = [2000, 20_000, 200_000];

/** Reads `file`. The check compares the count of rows, and the sums of the `summed` columns. */
function reading(read, file, summed) {
  return {
    unit: "rows",
    sizes: SIZES,
    prepare:
      ({ folder, threads }) =>
      () =>
        read(join(folder, file), read === readSvmlight ? {} : { threads }),
    answer: (table) => [table[summed[0]].length, ...summed.map((name) => sum(table[name]))],
    check: sameNumbers("sums", 1e-9),
  };
}

function csvPeers(file, summed) {
  const settings = { reader: "read_csv", file, summed };
  return [
    python("pandas", "pandas_read", { settings }),
    python("pandas with pyarrow", "pandas_read", {
      settings: { ...settings, engine: "pyarrow" },
      threads: true,
    }),
  ];
}

const SUMMED = ["price_usd", "position"];

/** Expedia's rows in a file that `convert` makes from the CSV. */
const expediaFile = (read, file, convert, peers = csvPeers(file, SUMMED)) => ({
  needs: [EXPEDIA],
  async files({ size, folder }) {
    const csv = join(folder, "data.csv");
    repeatRows(EXPEDIA, csv, size);
    if (convert) writeFileSync(join(folder, file), await convert(csv));
  },
  ...reading(read, file, SUMMED),
  peers,
});

const columnarFile = (file, reader, convert) => ({
  ...expediaFile(readTable, file, async (csv) => convert(await readTable(csv)), [
    python("pandas with pyarrow", "pandas_read", {
      settings: { reader, file, summed: SUMMED },
      threads: true,
    }),
  ]),
});

function toJsonLines(table) {
  const columns = Object.entries(table);
  const rowAt = (row) => Object.fromEntries(columns.map(([name, values]) => [name, values[row]]));
  return Array.from(table.srch_id, (_, row) => `${JSON.stringify(rowAt(row))}\n`).join("");
}

/** A hundred rows of `size` columns. */
function writeWide({ size, folder }) {
  const line = (cellAt) => `${Array.from({ length: size }, (_, column) => cellAt(column))}\n`;
  const rows = Array.from({ length: 100 }, (_, row) =>
    line((column) => ((row * column) % 997) / 10),
  );
  writeFileSync(join(folder, "data.csv"), line((column) => `x${column}`) + rows.join(""));
}

async function toArrow(table) {
  const { tableFromArrays, tableToIPC } = await import("@uwdata/flechette");
  return tableToIPC(tableFromArrays(table), { format: "file" });
}

const toZip = (csv) => zipped({ "data.csv": readFileSync(csv, "utf8") });

const TRIVAGO = "data/trivago/train-sample.csv.gz";
const LETOR = "data/letor/mq2008-S1.txt.gz";

export default [
  {
    name: "files/csv",
    title: "`readTable`: CSV of Expedia's 54 columns",
    ...expediaFile(readTable, "data.csv"),
    sizes: [2000, 50_000, 500_000],
    threads: true,
  },
  {
    name: "files/csv-long",
    title: "The same with `compact`, in a file that is long enough for threads",
    ...expediaFile((path, options) => readTable(path, { ...options, compact: true }), "data.csv"),
    sizes: [2_000_000],
    threads: true,
    onRequest: true,
    peers: [],
  },
  {
    name: "files/expedia",
    threads: true,
    title: "`readExpedia`: the same, gzipped. Ours also checks it, and adds columns",
    ...expediaFile(readExpedia, "data.csv.gz", (csv) => gzipSync(readFileSync(csv), { level: 1 })),
  },
  {
    name: "files/parquet",
    title: "`readTable`: the same as Parquet",
    ...columnarFile("data.parquet", "read_parquet", toParquet),
  },
  {
    name: "files/arrow",
    title: "`readTable`: the same as Arrow",
    ...columnarFile("data.arrow", "read_feather", toArrow),
  },
  {
    name: "files/json-lines",
    title: "`readTable`: the same as JSON Lines",
    ...expediaFile(readTable, "data.jsonl", async (csv) => toJsonLines(await readTable(csv)), [
      python("pandas", "pandas_read", {
        settings: { reader: "read_json", file: "data.jsonl", summed: SUMMED, lines: true },
      }),
    ]),
    sizes: [2000, 20_000],
  },
  {
    name: "files/zip",
    title: "`readTable`: the CSV in a zip archive",
    ...expediaFile(readTable, "data.zip", toZip, [csvPeers("data.zip", SUMMED)[0]]),
    sizes: [2000, 200_000],
  },
  {
    name: "files/parquet-folder",
    title: "`readTable`: a folder of ten Parquet parts",
    needs: [EXPEDIA],
    async files({ size, folder }) {
      repeatRows(EXPEDIA, join(folder, "data.csv"), size / 10);
      const bytes = await toParquet(await readTable(join(folder, "data.csv")));
      mkdirSync(join(folder, "parts"));
      for (let part = 0; part < 10; part++)
        writeFileSync(join(folder, "parts", `part-${part}.parquet`), bytes);
    },
    ...reading(readTable, "parts", SUMMED),
    sizes: [2000, 200_000],
  },
  {
    name: "files/write-parquet",
    title: "`toParquet`: those columns",
    needs: [EXPEDIA],
    unit: "rows",
    sizes: [2000, 200_000],
    files: ({ size, folder }) => repeatRows(EXPEDIA, join(folder, "data.csv"), size),
    async prepare({ folder }) {
      const table = await readTable(join(folder, "data.csv"));
      return () => toParquet(table);
    },
  },
  {
    name: "files/workbook",
    title: "`readTable`: an xlsx workbook of ten columns",
    files: async ({ size, folder }) =>
      writeFileSync(join(folder, "data.xlsx"), await workbook(size, 10)),
    ...reading(readTable, "data.xlsx", ["x1", "x2"]),
    sizes: [1000, 50_000],
  },
  {
    name: "files/wide",
    title: "`readTable`: CSV of 100 rows",
    files: writeWide,
    ...reading(readTable, "data.csv", ["x1", "x2"]),
    unit: "columns",
    sizes: [500, 5000, 50_000],
    peers: csvPeers("data.csv", ["x1", "x2"]),
  },
  {
    name: "files/mixed",
    title: "`readTable`: CSV of nine columns, with ids, quoted text and long fractions",
    files: ({ size, folder }) => writeMixed(join(folder, "data.csv"), size),
    ...reading(readTable, "data.csv", ["price", "share"]),
    sizes: [2000, 200_000, 1_000_000],
    peers: csvPeers("data.csv", ["price", "share"]),
  },
  {
    name: "files/trivago",
    title: "`readTrivago`: CSV, mostly text",
    threads: true,
    needs: [TRIVAGO],
    files: ({ size, folder }) => repeatRows(TRIVAGO, join(folder, "data.csv"), size),
    ...reading(readTrivago, "data.csv", ["step"]),
    peers: csvPeers("data.csv", ["step"]),
  },
  {
    name: "files/svmlight",
    title: "`readSvmlight`: MQ2008's 46 features",
    needs: [LETOR],
    files: ({ size, folder }) =>
      repeatRows(LETOR, join(folder, "data.txt"), size, { hasHeader: false }),
    ...reading(readSvmlight, "data.txt", ["label", "f1"]),
    sizes: [1000, 10_000, 100_000],
    peers: [python("scikit-learn", "sklearn_svmlight")],
  },
  {
    name: "files/trivago-full",
    title: "`readTrivago` and `fitSessionRecommender` at the challenge's size, with 900,000 items",
    unit: "events",
    sizes: [16_000_000],
    onRequest: true,
    files: ({ size, folder }) => writeSessions(join(folder, "data.csv"), size, 900_000),
    async prepare({ folder, threads }) {
      const sessions = await import("@twosided/learning-to-rank/sessions");
      const properties = sessions.simulateItemProperties({ items: 900_000 });
      return async () =>
        sessions.fitSessionRecommender(await readTrivago(join(folder, "data.csv")), {
          properties,
          threads,
        });
    },
  },
];
