/** Reads what joins a name to its value: an operator, a field, a call, a verb or blanks. */

import { matchAt } from "../../base/regex.ts";
import { distanceTo } from "../distance.ts";
import { anyOf, regex, sticky } from "../regex-parts.ts";

const NAME_END = /["']?(?:,|:? ?\{|:?(?=\s)|<\/\w{1,12}>|>)\s{0,40}/;
const LINE_NUMBER = /\d{1,6}[→\t]\s{0,40}/;
const OTHER_FIELD = /"?(?:[Tt]ype|[Dd]escription|sensitive|NoEcho)"? {0,16}[:=][^\n{}]{1,200}\n\s{0,40}/;
const VALUE_KEY = /["']?(?:(?:Parameter|android:)?[Vv]alue|[Dd]efault)["']? {0,16}[:=] ?|<(?:value|string)>/;
/** A few fields about the name, and then `value:`, as in Kubernetes, AWS, Terraform and XML. */
const VALUE_FIELD = regex`${NAME_END}(?:${LINE_NUMBER}?${OTHER_FIELD}){0,3}${LINE_NUMBER}?${VALUE_KEY}`;

/** A quote, a bracket or Markdown's `**` that closes around the name, or a default that a prompt shows. */
const NAME_CLOSER = /["'`][\])]?|\](?= ?=)|\[\d{0,4}\]|\*\*| \[[\w*]{1,40}\](?=:)| \([^()\n]{1,40}\)(?=:)/;
/** As in `password: str = "x"` and `var password string = "x"`. */
const TYPE = /(?:\??: ?&?| (?:As )?)[A-Za-z'][\w[\]|?' ]{0,24}(?= :?= ["'`\w])/;
const OPERATOR = /[ \t]{0,40}(?::=|=>|\?=|<-|->(?= )|[:=：](?![=:]))(?:\*\*(?= ))?[ \t]{0,40}/;
const VALUE_LEAD = anyOf([
  /(?:(?<=: )(?:&[\w-]{1,40}|!unsafe|!!str) |[|>]-?\r?\n +)(?=\S{1,512}(?:$|[\r\n]))/, // a YAML anchor, tag or block scalar
  /\r?\n[ \t]{1,40}(?=["'][^"'\n]{1,512}["'](?!\s?[:=]))/, // a quoted value on the next line
  /(?:Some|String::from|\[\]byte|Secret(?:Str|::new)?|Buffer\.from|new String)\((?=["'`])/, // a wrapper
  /\s{1,40}string\(\d{1,4}\) /, // PHP's `var_dump`
]);
/** `set("password", "x")`, `setPassword("x")`, `env.PASSWORD || "x"`, `password === "x"` */
const ARGUMENT = /["']?\]?["']?,\s{0,40}|\(|["']?[\])]? (?:\|\||\?\?|\?:|or|[!=]==?) /;
/** A browser test types into the field that the name selects. */
const TYPED_INTO = /[^\n(]{0,24}?\)\.(?:fill|type|send_?[kK]eys|setValue)\(/;
/** "is" in several languages. */
const VERB = /is now|is|are|was|ist|lautet|est|es|é|è|är|er|to|=|—|это/;
const SENTENCE = regex`(?: (?:for|of|on|to|für|pour|para|de|do|du|для)(?: [^\s:=,]{1,40}){1,4}?)?(?: ${VERB}:? |: )| ?[是为は] ?|[는은] `;
/** Blanks, the border between a table's cells, or a flag and its value as two items of a YAML list. */
const BLANKS = /\r?\n {0,40}- (?<=- --[\w-]{1,64}\s{1,42}- )|[ \t]{1,40}(?:[│|][ \t]{1,40})?/;

/** The groups are a field, an operator, an argument and a sentence. */
const LINK = sticky(
  anyOf([
    regex`(${VALUE_FIELD}|>(?:<!\[CDATA\[)?(?=[^<\n]{1,256}<\/))`,
    regex`(${NAME_CLOSER}?${TYPE}?${OPERATOR}${VALUE_LEAD}?)`,
    regex`((?:${ARGUMENT}|${TYPED_INTO})(?=["']))`,
    regex`(${SENTENCE})`,
    BLANKS,
  ]),
);
/** The same, for where no sign of code is near. Its first three groups never match, and keep the numbers alike. */
const PROSE_LINK = sticky(anyOf([/(?!)()()()/, regex`(${SENTENCE})`, BLANKS]));
/** Each field, operator and argument has one of these signs within `SIGN_REACH` of the name. */
const toSign = distanceTo(/[:=："'<>]/g);
const SIGN_REACH = 160;

/** What stands between the name that ends at `at` and its value. */
export const linkAt = (text: string, at: number) =>
  matchAt(toSign(text, at) > SIGN_REACH ? PROSE_LINK : LINK, text, at);
