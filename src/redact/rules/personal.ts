/** Personal data: known by its form and checksum, or by its label. */

import { matchAt } from "../../base/regex.ts";
import { anyOf, regex, sticky } from "../regex-parts.ts";
import { endOf, isDigit, lineBefore, type RedactionRule, type Sink } from "../rule.ts";

const MAILBOX = /(?<=(?<![\p{L}\d._%+-])([\p{L}\d_][\p{L}\d._%+-]{0,63}))@/u;
const MAIL_DOMAIN = /(?:[\p{L}\d-]{1,63}\.){1,8}[a-z]{2,24}(?![\w(-]|\.\w)/u;
const EMAIL = sticky(regex`(?=@${MAIL_DOMAIN})${MAILBOX}${MAIL_DOMAIN}`, "iu");
/** Addresses of no person: reserved domains, machines' accounts, and names of files or units such as `icon@2x.png`. */
const NO_PERSON = anyOf([
  /[@.](?:example\.(?:com|org|net)|example|test|invalid|localhost)$/,
  /^(?:git|no-?reply|do-?not-?reply|root|user|ubuntu|ec2-user|you|your[\w.-]*|name|email|foo)@|@openssh\.com$/,
  /\.(?:png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|service|socket|timer|patch|tgz|lock)$/,
]);

export function hideEmails(text: string, sink: Sink): void {
  for (let at = text.indexOf("@"); at >= 0; at = text.indexOf("@", at + 1)) {
    const [rest, mailbox = ""] = matchAt(EMAIL, text, at) ?? [];
    const start = at - mailbox.length + Number(text[at - mailbox.length - 1] === "\\");
    if (!rest || NO_PERSON.test((mailbox + rest).toLowerCase())) continue;
    // In a URL, what stands before the `@` is a user or a password.
    if (!/:\/\/[^\s/]*$/.test(lineBefore(text, start, 100))) sink.hide(start, at + rest.length, "email");
  }
}

/** The first digits of the card networks, and 13 to 19 digits in all. */
const CARD =
  /(?=4|5[1-5]|2[2-7]|3[04-8]|6[0245])(?:\d{14,16}|\d{4}(?:[ -]\d{4}){3}(?:[ -]\d{3})?|\d{4}[ -]\d{6}[ -]\d{4,5})/;
const IPV4 = /(?:\d{1,3}\.){3}\d{1,3}/;
const IPV6 = /[23][\da-f]{3}:[\da-f]{1,4}:[\da-f:]{2,30}[\da-f]/;
const NUMBER_FORMS = anyOf([
  regex`(?<![\w.-]|\d )(?<card>${CARD})(?![\w-]|[. ]\d{3})`,
  regex`(?<![\w.]|\d-)(?<ipv4>${IPV4})(?![\w-]|\.\w)`,
  regex`(?<![\w:])(?<ipv6>${IPV6})(?![\w:])`,
  /(?<=\b[A-Z]{2})(?<iban>\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?)(?![A-Za-z\d])/,
  /(?<=[^\w\n+]\+)(?<phone>[1-9]\d{0,2}(?:[ -]\(?\d{1,5}\)?){2,5})(?![\w:.-]\w)/,
]);
const NUMBER = sticky(NUMBER_FORMS);

/** Private, loopback, link-local, shared, documentation, multicast and mask addresses, and public resolvers. */
const NOT_PUBLIC = anyOf([
  /^(?:0|10|127|169\.254|192\.168|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\./,
  /^(?:192\.0\.[02]|198\.51\.100|203\.0\.113|198\.1[89]|22[4-9]|2[3-5]\d)\.|^2001:0?db8:/,
  /^\d\.\d{1,2}\.\d{1,2}\.\d$|^\d\.\d\.\d\.\d\d$|\.0$|(?:^|\.)0\d/,
]);
const BEFORE_VERSION = /(?:version|ver|release|build|v|[A-Za-z]\/|[=~<>]=|[a-z]-|section|§|oid)["':=( >]{0,4}$/i;

function passesLuhn(digits: string): boolean {
  const doubled = (digit: number) => (digit > 4 ? digit * 2 - 9 : digit * 2);
  return [...digits].reverse().reduce((sum, digit, i) => sum + (i % 2 ? doubled(+digit) : +digit), 0) % 10 === 0;
}

/** ISO 13616: with its first four characters moved to the end and its letters as numbers, it leaves 1 of 97. */
function isIban(iban: string): boolean {
  const number = (iban.slice(4) + iban.slice(0, 4)).replace(/[A-Z]/g, (letter) => `${Number.parseInt(letter, 36)}`);
  return iban.length >= 15 && BigInt(number) % 97n === 1n;
}

const PLUS = 43;
const isCapital = (code: number) => (code - 65) >>> 0 < 26;

/** A quick test of whether one of `NUMBER_FORMS` may start with the digits from `at` to `end`. */
function mayStartNumber(text: string, at: number, end: number): boolean {
  const length = end - at;
  const before = at > 0 ? text.charCodeAt(at - 1) : 0;
  const isCard =
    length >= 14 || (length === 4 && isDigit(text.charCodeAt(end + 4)) && isDigit(text.charCodeAt(end + 1)));
  const isIpv4 = length <= 3 && text[end] === "." && isDigit(text.charCodeAt(end + 1));
  const isIban = length >= 2 && isCapital(before) && isCapital(text.charCodeAt(at - 2));
  return isCard || isIpv4 || isIban || before === PLUS || (length <= 4 && text[at + 4] === ":");
}

/** Examines what starts with the digits from `at` to `digitsEnd`, and returns how far it read. */
export function checkNumber(text: string, at: number, digitsEnd: number, sink: Sink): number {
  const match = mayStartNumber(text, at, digitsEnd) && matchAt(NUMBER, text, at);
  if (!match) return digitsEnd;
  const end = at + match[0].length;
  const { card, ipv4, ipv6, iban, phone } = match.groups ?? {};
  if (card && passesLuhn(card.replace(/\D/g, ""))) sink.hide(at, end, "card");
  if (iban && isIban(text.slice(at - 2, end).replaceAll(" ", ""))) sink.hide(at - 2, end, "bank-account");
  if (phone && phone.replace(/\D/g, "").length >= 10) sink.hide(at - 1, end, "phone");
  const address = ipv4?.split(".").every((part) => +part < 256)
    ? ipv4
    : ipv6 && URL.canParse(`http://[${ipv6}]`)
      ? ipv6
      : undefined;
  if (address && !NOT_PUBLIC.test(address) && !BEFORE_VERSION.test(lineBefore(text, at, 16)))
    sink.hide(at, end, "ip-address");
  return end;
}

/** The rest of the label, and what joins it to the value. */
const AFTER_LABEL =
  /(?:[ _-]?(?:number|num|no\.?|nr\.?|id|code|line ?\d|\d(?=\W)))?(?:["'*]{0,2} ?(?:[:=：#>]|=>)[ *]{0,8}| (?:is |me (?:at|on) )?)["']?/;
const PHONE = /\+?\(?\d(?:[ ().-]{0,2}\d){6,14}(?![\w:])/;
/** Letters and digits in groups, with at least six digits. */
const IDENTITY = /(?=(?:[A-Z .-]{0,6}\d){6})[A-Z\d]{1,18}(?:[ .-](?:[A-Z]{0,2}\d[A-Z\d]{0,9}|[A-D]\b)){0,5}(?![\w:])/;
const STREET_NAME = /[\p{L}][\p{L}.'-]{1,30}/u;
/** A house number before or after a street's name, and the rest up to a quote or the end of the line or sentence. */
const POSTAL = regex`(?:\d{1,5}[A-Za-z]?,? ${STREET_NAME} ${STREET_NAME}|(?=\p{Lu})(?:${STREET_NAME},? ){1,4}\d{1,4}[a-z]?(?=[,"'\n]|$))(?:[\p{L}\d ,#/-]|\.(?=[,\w]| \d)){0,100}`;

const LABELLED: [rule: string, labels: string, value: RegExp][] = [
  ["phone", "phone,mobile,tel,telefon,téléphone,teléfono,telefone,fax,whatsapp,cell,call,电话,電話", PHONE],
  [
    "identity-number",
    "ssn,social security,passport,national id,national_id,nationalid,national insurance,nino,tax id,tax_id,taxid," +
      "s license,s licence,s_license,aadhaar,cpf,dni,bsn,nhs,personnummer,steuer-id,身份证",
    IDENTITY,
  ],
  ["bank-account", "account n,account_n,accountn,acct,routing,sort code,sort_code,iban", IDENTITY],
  ["address", "address,addr,street,adresse,anschrift,dirección,endereço,ship to,lives at,live at", POSTAL],
];

export const labelledRules = LABELLED.map(([rule, labels, value]): RedactionRule => {
  const lead = sticky(regex`(?:umber|o\b)?${AFTER_LABEL}`, "i");
  const pattern = sticky(value, rule === "address" ? "u" : "");
  return {
    anchors: labels.split(","),
    anyCase: true,
    check(text, at, sink, label) {
      const from = at + label.length;
      const start = endOf(lead, text, from);
      const end = start > from ? endOf(pattern, text, start) : start;
      if (end === start) return at;
      // A short label may be the end of another word, and `call` is followed by a phone number only in its usual layout.
      const isInWord = label.length <= 4 && /[a-z]{2}/.test(text.slice(at - 1, at + 1));
      const found = text.slice(start, end).replace(/[ ,]+$/, "");
      const isOther =
        /^\d{4}-\d\d-\d\d|^\d+\.\d+$|^(?:\d+\.){3}\d+$/.test(found) || (/^c.ll/.test(label) && /^\d+$/.test(found));
      if (!isInWord && !isOther) sink.hide(start, start + found.length, rule);
      return end;
    },
  };
});
