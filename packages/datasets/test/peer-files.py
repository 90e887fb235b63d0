"""Writes files as pandas and pyarrow do, into the folder that is the first argument."""
import os
import sys
from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

os.chdir(sys.argv[1])


def write_arrow(table, path, codec, batch_rows):
    with pa.ipc.new_file(path, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as file:
        file.write_table(table, batch_rows)


exact = pa.table(
    {
        "price": pa.array([Decimal("19.99"), None, Decimal("-0.07")], pa.decimal128(9, 2)),
        "one": pa.array([Decimal(1), Decimal(2), Decimal(3)], pa.decimal128(19, 4)),
        "fine": pa.array([Decimal("19.99"), Decimal(1), None], pa.decimal256(50, 18)),
        "wide": pa.array([Decimal(2**60), Decimal(2**60 + 1), None], pa.decimal128(38, 0)),
        "unsigned": pa.array([2**64 - 1, 2**64 - 2, None], pa.uint64()),
        "coded": pa.array([2**60, 2**60 + 1, None]).dictionary_encode(),
        "bytes": pa.array([b"\x00\x80", b"\x00\x81", None]),
        "fixed": pa.array([b"\xff\x80", b"\xff\x81", None], pa.binary(2)),
        "words": pa.array([b"NA", "é".encode(), None]),
        "empty": pa.array(["", "a", None]).dictionary_encode(),
        "lists": pa.array([["a", "b"], [], None]),
    }
)
pq.write_table(exact, "exact.parquet", row_group_size=2)
pq.write_table(exact, "exact-integers.parquet", store_decimal_as_integer=True, data_page_version="2.0")
write_arrow(exact, "exact.feather", "lz4", 2)

rows = np.arange(200_000)
long = {
    "nothing": pa.nulls(len(rows), pa.float64()),
    "cycle": rows % 1000,
    "noise": np.random.default_rng(1).random(len(rows)),
}
for codec in ["lz4", "zstd", None]:
    write_arrow(pa.table(long), f"{codec or 'uncompressed'}.feather", codec, 65_536)
pq.write_table(pa.table(long), "lz4.parquet", compression="lz4")

log = pd.DataFrame(
    {
        "market": ["EMEA", "NA", "NA"],
        "id": ["1.1", "1.10", "007"],
        "price": [19.99, None, 1.234],
        "sold": [True, False, True],
        "time": [datetime(2024, 1, 13, 8, 32, second) for second in (13, 14, 15)],
    }
)
log.to_parquet("parts", partition_cols=["market"])
log.to_json("log.jsonl", orient="records", lines=True, date_format="iso")
log.to_csv("log.csv.zip")
log.to_excel("log.xlsx")
log.to_stata("new.dta", version=118)
log.to_stata("old.dta")
with pd.ExcelWriter("sheets.xlsx") as book:
    pd.DataFrame({"Notes": ["From the shop"]}).to_excel(book, sheet_name="Notes", index=False)
    log.to_excel(book, sheet_name="Log", index=False, startrow=2, startcol=1)
    pd.DataFrame({"id": [1], "name": ["Ritz"]}).to_excel(book, sheet_name="Hotels", index=False)

print(pd.read_parquet("ours.parquet").to_json(orient="values"))
