/** assembly/kernels.ts as WebAssembly, in base 64. The build writes it. */
export const BINARY: string;
