import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Comment, Converter, DefaultTheme, JSX, ReflectionKind, RendererEvent } from "typedoc";

/** TypeDoc shows a signature's comment below its types, and a declaration's at the top. */
function liftComment(declaration) {
  const [{ comment }, ...overloads] = declaration.signatures;
  if (!comment || overloads.length > 0) return;
  declaration.comment = new Comment(comment.summary, comment.getTags("@example"));
  comment.summary = [];
  comment.removeTags("@example");
}

/** A comment's first paragraph as Markdown, with each `{@link name}` as code. */
function summaryOf({ comment, signatures }) {
  const parts = (comment ?? signatures?.[0].comment)?.getShortSummary(true) ?? [];
  return parts.map(({ kind, text }) => (kind === "inline-tag" ? `\`${text}\`` : text)).join("");
}

/** A function's signature names its parameters only: the list below it gives their types. */
class BriefSignatures extends DefaultTheme {
  getRenderContext(page) {
    const context = super.getRenderContext(page);
    const full = context.memberSignatureTitle;
    context.memberSignatureTitle = (signature, options) => {
      if (!signature.parent.kindOf(ReflectionKind.Function)) return full(signature, options);
      const names = (signature.parameters ?? []).map(
        ({ name, flags, defaultValue }) =>
          `${flags.isRest ? "..." : ""}${name}${flags.isOptional || defaultValue ? "?" : ""}`,
      );
      return JSX.createElement("span", null, `${signature.name}(${names.join(", ")})`);
    };
    return context;
  }
}

/** A TypeDoc plugin: a function's page opens with words, and the manual is told where each export is. */
export function load({ converter, renderer }) {
  converter.on(Converter.EVENT_RESOLVE_END, ({ project }) =>
    project.getReflectionsByKind(ReflectionKind.Function).forEach(liftComment),
  );
  renderer.defineTheme("brief-signatures", BriefSignatures);
  renderer.on(RendererEvent.END, ({ project, outputDirectory }) => {
    const exported = project.children.flatMap((module) =>
      module.children
        .filter((child) => !child.isReference())
        .map((child) => ({
          name: child.name,
          module: module.name,
          isFunction: child.kindOf(ReflectionKind.Function),
          url: `/reference/${renderer.router.getFullUrl(child)}`,
          summary: summaryOf(child),
        })),
    );
    writeFileSync(join(outputDirectory, "exports.json"), JSON.stringify(exported));
  });
}
