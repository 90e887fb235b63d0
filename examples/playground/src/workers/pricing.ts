import { expose } from "comlink";
import { learnPrices } from "../models/pricing";

expose(learnPrices);
