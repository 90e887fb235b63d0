import { runOptions, threadsOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { outcomeShape, specificationShape, termsOption } from "../design/options";
import { drawsOption } from "../likelihood/draws";

export const logitSchema = z
  .strictObject({
    search: specificationShape.search,
    /** If some search has no purchase, an outside option is added, with a constant called "outside". */
    purchased: outcomeShape.purchased,
    /** Searches by one consumer share her random coefficients. */
    consumer: specificationShape.consumer,
    /**
     * The column of product ids. Each product gets an effect, which is shrunk where it has few rows.
     * A term that changes within products is then identified by those changes alone, and its mean
     * enters the prior as `seen:price` and so on.
     */
    product: z.string().min(1).optional(),
    /** The terms of utility, price included. */
    terms: termsOption,
    /** Terms with independent normal coefficients. With none, the logit is conditional. */
    random: specificationShape.random,
    /** Halton draws for each consumer; 500 by default. */
    draws: drawsOption.min(10).default(500),
    /** By default the Hessian, or with `product` the outer product of scores. */
    standardErrors: z.enum(["hessian", "outer-product", "sandwich"]).optional(),
    extremeValues: z.enum(["error", "accept"]).default("error"),
    threads: threadsOption,
    ...runOptions,
  })
  .refine(({ product, standardErrors }) => !product || standardErrors !== "hessian", {
    path: ["standardErrors"],
    message: 'with "product", standard errors are "outer-product" or "sandwich"',
  })
  .transform((settings) => ({
    ...settings,
    standardErrors: settings.standardErrors ?? (settings.product ? "outer-product" : "hessian"),
  }));

export type LogitOptions = z.input<typeof logitSchema>;
export type LogitSettings = z.output<typeof logitSchema>;
