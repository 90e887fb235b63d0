import { library } from "../../tsup.base";
import { withKernels } from "../../tsup.simd";

export default withKernels(library(["src/index.ts"]));
