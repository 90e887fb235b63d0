import { expose } from "comlink";
import { solveTown } from "../models/market";

expose(solveTown);
