/** Pieces that, repeated, give a rule many places to start and nowhere to finish. */

export const HOSTILE = [
  ...["a", "A", "0", " ", "\n", "\\", "%25", "[", '"', "\\\\\\n", "\x1b[0m", "\x1b[", "QUFB", "Q\nUFB"],
  ...[
    "sk-",
    "sk-ant-",
    "ghp_",
    "xoxb-a.",
    "AKIA",
    "eyJ",
    "eyJaaaaaaaaaaa.",
    "-eyJ",
    "$6$",
    "-us",
    "pat",
    "SG.",
    "glpat-.",
  ],
  ...["token", "token=", 'token="', "token: a ", "password ", "password=x1", "key_", "--password=-", "secret:\n"],
  ...["://", "://a:", "://a:b", "a@tcp(", "Bearer ", "Bearer a-", "Authorization:", "Cookie: a=", "cookie a=b;"],
  ...["mysql ", "curl ", "zip ", "echo a | sudo -S", "/home/", "/home/person", "-Users-", "person"],
  ...["BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----\n", "Private-Lines: 999\n", "MIIE", "/9j/ "],
  ...[".env", " .env:1:", "+++ b/.env ", "+++ b/.env\n", "> .env <<A\n", "echo a > .env ", "…1 tokens truncated…"],
  ...['"kty"', 'kind":"Secret"data":{"a":"', "--from-literal=a=", "?code=", " -b a=", "password {\n type: a\n"],
  ...["password 1", "pass", "auth(", "admin/", " -u a -p", "token,", "token|a\n", "密码", "key Zq8vLx2Tr9WkPd4Hs7nB "],
  ...['["\\n', "[REDACTED:jwt]", "token=[REDACTED:"],
];
