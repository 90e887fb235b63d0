// The packages advise a programmer, by the names of their options. The page names its controls.

const CONTROLS = {
  limits: "“Limits”",
  accept: "“Accept extreme values”",
  decimal: "“Decimal mark”",
  sampling: "“Searches in the file”",
  clickPercent: "“Searches with a click, in %”",
};

const ADVICE: [RegExp, string][] = [
  [
    /Set searches aside with range: .*"accept"\.$/s,
    `Set ${CONTROLS.limits} for that column, or tick ${CONTROLS.accept}.`,
  ],
  [/^Option "range" leaves no search/, `The ${CONTROLS.limits} leave no search`],
  [/Set the option decimal to "\." or ","/, `Choose a ${CONTROLS.decimal}`],
  [/pass sampling: "complete"/, `set ${CONTROLS.sampling} to “All”`],
  [/"sampling" is "clicks"/, `${CONTROLS.sampling} is “Those with a click”`],
  [
    /^fitSearchDemand: "clickRate" is for .*/,
    `Clear ${CONTROLS.clickPercent}: it is for a file that holds only searches with a click.`,
  ],
  [
    /Rely on coefficients over λ, or give a "clickRate", or fix "lambda"/,
    `Rely on each estimate divided by lambda, or fill in ${CONTROLS.clickPercent}`,
  ],
  [
    /Condition predictions on a click, or give a "clickRate"/,
    `If you know the true share, fill in ${CONTROLS.clickPercent}`,
  ],
  [/, or name it in the reader's option \w+/, ""],
  [/Does "(.*)" identify searches\?/s, 'Is "$1" the right column for “Search id”?'],
  [
    /^The curvature of the objective is not finite\./,
    "The fit broke down, as it can on too few searches for its features. Untick some “Features shown on the list”, or use a longer log.",
  ],
  [/^fitSearchDemand: /, ""],
];

export function inPageWords(message: string): string {
  return ADVICE.reduce((text, [pattern, advice]) => text.replace(pattern, advice), message);
}

/** Whether a message names a control that the form keeps under "More options". */
export function namesMoreOptions(message: string): boolean {
  return Object.values(CONTROLS).some((control) => message.includes(control));
}
