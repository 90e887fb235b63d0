// Keeps the visitor's table, so that it is read once and never copied to the page.
import type { Table } from "@twosided/core-math";
import { expose } from "comlink";
import { describeLog, fitLog, readLog, type FitRequest } from "../models/log";
import { sampleLog } from "../models/sample";

let table: Table = {};

const logWorker = {
  sampleLog,
  open: async (...file: Parameters<typeof readLog>) =>
    describeLog((table = await readLog(...file))),
  fit: (request: FitRequest) => fitLog(table, request),
};

export type LogWorker = typeof logWorker;

expose(logWorker);
