// The libraries' messages name their options. A command's user knows only its flags.
import { statSync } from "node:fs";
import { isTwosidedError, TwosidedError } from "@twosided/core-math";
import { reportFailure } from "@twosided/core-math/node";

/** As much of a Commander command as holds its flags. */
export interface FlagOwner {
  options: readonly { long?: string; negate: boolean; attributeName: () => string }[];
  commands: readonly FlagOwner[];
}

/** Each flag, by the name of the option that it sets. */
export type Flags = Record<string, string>;

/** The flags of a Commander command and its subcommands, by the option that each sets. */
export function flagsOf({ options, commands }: FlagOwner): Flags {
  const own = options.flatMap((option) =>
    option.long && !option.negate ? [[option.attributeName(), option.long]] : [],
  );
  return Object.assign({}, ...commands.map(flagsOf), Object.fromEntries(own));
}

/** `runStudy: option "draws" is 0`, where the caller may also be a file whose keys are at fault. */
const REFUSAL = /^([^\n]*?): (?=(?:unknown )?option ")/;
const TWO_OPTIONS = /\b(?:the )?options (\w+) and (\w+)(?: \(--[^)]*\))?/g;
const ONE_OPTION = /\b(?:the (?:fit's )?)?[Oo]ption (?:"([\w.]+)"|(\w+))(?: \(--[^)]*\))?/g;
const BARE_OPTION = /(?<=\b(?:give|fix|when) )(?:an? )?"(\w+)"|^"(\w+)"(?= is for )/g;

function isFunctionName(caller: string): boolean {
  const isFile = (): boolean => statSync(caller, { throwIfNoEntry: false })?.isFile() ?? false;
  return /^[\w-]+$/.test(caller) && caller !== "config" && !isFile();
}

/** A message with each option that has a flag called by that flag. The keys of a config stay as they are. */
export function inFlags(message: string, flags: Flags): string {
  const [prefix = "", caller] = REFUSAL.exec(message) ?? [];
  if (prefix && !isFunctionName(caller)) return message;
  const flagOf = (path: string): string | undefined => {
    const name = path.split(".").findLast((part) => Object.hasOwn(flags, part));
    return name && flags[name];
  };
  const one = (whole: string, first?: string, second?: string): string =>
    flagOf(first ?? second ?? "") ?? whole;
  const rest = message.slice(prefix.length);
  const worded = rest
    .replace(TWO_OPTIONS, (whole, a, b) =>
      flagOf(a) && flagOf(b) ? `${flagOf(a)} and ${flagOf(b)}` : whole,
    )
    .replace(ONE_OPTION, one)
    .replace(BARE_OPTION, one);
  return worded === rest ? message : worded;
}

/**
 * Like `reportFailure`, in the words of a command's flags. End a Commander program with
 * `.catch(reportFailureIn(flagsOf(command)))`.
 */
export function reportFailureIn(flags: Flags): (error: unknown) => void {
  return (error) =>
    reportFailure(
      isTwosidedError(error) ? new TwosidedError(error.code, inFlags(error.message, flags)) : error,
    );
}
