// What is wrong with an intake, while the person is still there. The site gives the `rules`, and
// checks everything again when the entry arrives.

import * as residentId from "./resident_id.js";

const plain = (text) => (text ?? "").normalize("NFKC").trim();

export const specimenIn = (answers) => plain(answers.get("specimen_id")).toUpperCase();

export const hasAlarm = (answers, rules) => answers.getAll("symptoms").some((each) => rules.alarms.includes(each));

function readDate(text) {
  const parts = /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? /^(\d{4})[-/. 年](\d\d?)[-/. 月](\d\d?)日?$/.exec(text);
  return parts && residentId.isoDate(...parts.slice(1));
}

function faultOf(text, field, words) {
  if (field.isDate && !readDate(text)) return words.badDate;
  if (text.length > field.longest) return field.tooLong;
  const isInRange = /^\d+(\.\d+)?$/.test(text) && text >= field.lowest && text <= field.highest;
  return field.outOfRange && !isInRange ? field.outOfRange : null;
}

// Each of these yields [field, fault].

function* eachField(answers, rules, isScreened) {
  for (const [name, field] of Object.entries(rules.fields)) {
    const text = plain(answers.get(name));
    if (text) yield [name, faultOf(text, field, rules.words)];
    else if (isScreened || rules.alwaysNeeded.includes(name)) yield [name, field.missing];
  }
}

function* person(answers, rules, today) {
  const { words } = rules;
  const id = residentId.read(answers.get("national_id"), rules);
  const typed = { birth_date: readDate(plain(answers.get("birth_date"))), sex: answers.get("sex") };
  yield ["national_id", id.fault];
  for (const [name, value] of Object.entries(typed)) {
    if (value && id[name] && value !== id[name]) yield [name, words.notAsInId];
  }
  if (!typed.sex && !id.sex) yield ["sex", words.choose];
  const born = typed.birth_date ?? id.birth_date;
  const stated = plain(answers.get("age"));
  if (!born && !stated) yield ["birth_date", words.noBirthDate];
  if (!born) return;
  const age = today.slice(0, 4) - born.slice(0, 4) - (today.slice(5) < born.slice(5));
  if (age < 0 || age > rules.oldestAge) yield ["birth_date", words.impossibleAge];
  if (stated && Math.abs(Math.trunc(stated) - age) > 1) yield ["age", words.otherAge.replace("%(age)d", age)];
}

function isMistyped(specimen, { pattern, digits, table }) {
  const number = new RegExp(`^(?:${pattern})$`).exec(specimen)?.[1];
  return number && (number.length !== digits || [...number].reduce((row, digit) => table[row][digit], 0) !== 0);
}

function* blood(answers, rules, isScreened, usedSpecimens) {
  const { words } = rules;
  const specimen = specimenIn(answers);
  if (answers.has("no_blood")) {
    for (const name of ["specimen_id", "fasting", "g17_delayed"]) if (plain(answers.get(name))) yield [name, words.hasSpecimen];
  } else if (specimen) {
    if (isMistyped(specimen, rules.specimen)) yield ["specimen_id", words.mistypedSpecimen];
    if (usedSpecimens.has(specimen)) yield ["specimen_id", words.usedSpecimen];
    if (rules.fields.fasting && !answers.get("fasting")) yield ["fasting", words.choose];
  } else if (isScreened) {
    yield ["specimen_id", words.noSpecimen];
  }
}

// Each field's first fault, by its name. `answers` is a FormData, and `today` is like "2026-03-31".
export function faults(answers, rules, today, usedSpecimens) {
  // Someone who does not consent is not screened, but a clinician must still hear of an alarm.
  const refuses = answers.get("consent") === "no";
  const isScreened = !(refuses && hasAlarm(answers, rules));
  const found = [
    ["consent", refuses && isScreened && rules.words.noConsent],
    ...eachField(answers, rules, isScreened),
    ...person(answers, rules, today),
    ...blood(answers, rules, isScreened, usedSpecimens),
  ];
  return Object.fromEntries(found.filter(([, fault]) => fault).reverse());
}
