// The build points every package's import of "zod" at this entry, which holds it as one file.
export { z } from "zod/v4";
