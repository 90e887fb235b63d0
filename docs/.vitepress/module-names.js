import { Converter, ReflectionKind } from "typedoc";

/** A TypeDoc plugin that names each module as users import it. */
export function load({ converter }) {
  converter.on(Converter.EVENT_CREATE_DECLARATION, (_, declaration) => {
    if (declaration.kind !== ReflectionKind.Module) return;
    declaration.name = declaration.name.replace(/^\w+\//, "@twosided/").replace("/src", "");
  });
}
