/**
 * The words that ask for a secret or name one, in every language that trec knows. The recorder reads prompts with them,
 * and redaction reads prompts, names and prose. Every session loads this module, so it imports nothing.
 */

/** `anchor` is the part to search text for, where the whole word starts like common English or in a non-ASCII letter. */
export const PASSWORD_TRANSLATIONS: readonly { word: string; anchor?: string }[] = [
  { word: "contraseña", anchor: "aseña" },
  { word: "пароль", anchor: "ароль" },
  { word: "şifre", anchor: "ifre" },
  { word: "κωδικός", anchor: "ωδικός" },
  { word: "mot de passe", anchor: "de passe" },
  { word: "mật khẩu", anchor: "t khẩu" },
  { word: "kata sandi", anchor: "a sandi" },
  ...`kennwort senha wachtwoord lösenord hasło haslo heslo salasana passord adgangskode jelszó parola lozinka mdp
    contrasena motdepasse sifre 密码 密碼 口令 パスワード 암호 비밀번호 סיסמה पासवर्ड รหัสผ่าน`
    .split(/\s+/)
    .map((word) => ({ word })),
  { word: "كلمة المرور" },
];

/** What follows "pass" in the words for a password, as in "passphrase" and the German "Passwort". */
export const PASS_ENDINGS = ["word", "wort", "wd", "phrase", "code"];
const translations = PASSWORD_TRANSLATIONS.map(({ word }) => word);

/** The translations that can be part of a variable's name, being ASCII. */
export const ASCII_TRANSLATIONS = translations.filter((word) => /^[a-z]+$/.test(word));
/** Each word for a password that can be part of a variable's name. */
export const PASSWORD_NAMES = [...PASS_ENDINGS.map((ending) => `pass${ending}`), ...ASCII_TRANSLATIONS];

/** The words that make the word "key" after them mean a credential. */
export const KEY_KINDS = [
  "api",
  "access",
  "private",
  "license",
  "licence",
  "recovery",
  "unseal",
  "encryption",
  "master",
];

/** The source of a regular expression, for the flags `iu`: each word for a password. */
export const PASSWORD_WORD = [`pass ?(?:${PASS_ENDINGS.join("|")})`, ...translations].join("|");

/** The same, with the other words that make any question a prompt for a secret. */
export const SURE_PROMPT_WORD = `${PASSWORD_WORD}|secret|token|(?<![a-z])pin(?![a-z])`;

/** The same, with the words that prose and code often use in another sense, as in "the tests must pass:". */
export const PROMPT_WORD = [
  SURE_PROMPT_WORD,
  `(?:${KEY_KINDS.join("|")})[ _-]?key|same key|credential`,
  "(?<![a-z])(?:t?otp|mfa|2fa|pass|pw|cvv)(?![a-z])",
  "(?:verification|authentication|security|recovery|one-time) code",
].join("|");
