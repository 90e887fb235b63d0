import { expose } from "comlink";
import { learnRanking } from "../models/ranking";

expose(learnRanking);
