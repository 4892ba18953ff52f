import { Argument, InvalidArgumentError, Option } from "commander";

// What several commands take, and the checks of their values.

export function brainArgument(): Argument {
  return new Argument("[brain]", "the brain's folder").default(".");
}

export function brainOption(help = "the brain's folder"): Option {
  return new Option("--brain <folder>", help).default(".");
}

export function stateDirOption(): Option {
  return new Option("--state-dir <folder>", "the state folder, if `serve` is given one").argParser(notEmpty);
}

/** An unset variable in a service's command line must not turn a flag off. */
export function notEmpty(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It is empty.");
  return text;
}

export function wholeNumberUpTo(max: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) > max)
      throw new InvalidArgumentError(`Give a whole number from 0 to ${max}.`);
    return Number(text);
  };
}

/** The address of an API. Its key belongs in a variable, since every user of the machine can read a command line. */
export function apiUrl(typed: string, example: string, keyVariable: string): URL {
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InvalidArgumentError(`Give a whole URL, such as ${example}.`);
  if (url.username || url.password) throw new InvalidArgumentError(`Put the key in ${keyVariable}.`);
  return url;
}
