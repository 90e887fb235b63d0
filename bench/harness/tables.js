// Tables cross to other processes and languages as one file of raw floats for each column.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function saveTable(folder, name, table) {
  mkdirSync(join(folder, name));
  const columns = Object.entries(table).map(([column, values], index) => {
    const floats = values instanceof Float32Array ? values : Float64Array.from(values);
    writeFileSync(join(folder, name, `${index}`), floats);
    return { name: column, bytes: floats.BYTES_PER_ELEMENT };
  });
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(columns));
}

export function loadTable(folder, name) {
  const columns = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
  return Object.fromEntries(
    columns.map(({ name: column, bytes }, index) => {
      const { buffer, byteOffset, length } = readFileSync(join(folder, name, `${index}`));
      const Floats = bytes === 4 ? Float32Array : Float64Array;
      return [column, new Floats(buffer, byteOffset, length / bytes)];
    }),
  );
}
