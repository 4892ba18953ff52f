import { type Body, type Builtin, builtin, type Parameter, typeOfParameter } from "../builtin.js";
import { MISSING, toValue, type Value } from "../value.js";
import { asText } from "./values.js";

/**
 * A `builtin` with Obsidian's rules for arguments: a link serves as text, and null in the place of a typed
 * argument makes the result null.
 */
export function define<const P extends readonly Parameter[]>(
  parameters: P,
  about: string,
  body: Body<P>,
): Builtin {
  const { call } = builtin(parameters, body);
  const types = parameters.map(typeOfParameter);
  const last = parameters.length - 1;
  return {
    parameters,
    about,
    call(args, scope, name): Value {
      const given: Value[] = [];
      for (const [index, arg] of args.entries()) {
        const position = Math.min(index, last);
        const type = types[position];
        if (arg.type === "missing" && type !== "any" && isRequired(parameters[position])) return MISSING;
        given.push(type === "text" && arg.type !== "text" ? toValue(asText(arg) ?? arg) : arg);
      }
      return call(given, scope, name);
    },
  };
}

function isRequired(parameter: Parameter | undefined): boolean {
  return parameter !== undefined && !/[.?]/.test(parameter);
}
