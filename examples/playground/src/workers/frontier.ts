import { expose } from "comlink";
import { traceFrontier } from "../models/frontier";

expose(traceFrontier);
