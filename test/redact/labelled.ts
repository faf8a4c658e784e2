/** Model-labelled texts: made-up secrets where they turn up, and harmless things that look like them. */

import { ALNUM, anthropicKey, BASE64, base64, draw, githubToken, HEX, jwt, pem, URL64, uuid } from "./made-up.ts";

/** `§` stands for the secret. */
type Case = [template: string, secret: string];

const chosen = () => `${draw(1, "BDKMT")}ulip${draw(3, "23456789")}!${draw(1, "qxz")}`;
const word = ["moon", "flower"].join("");
const hex = (length) => draw(length, HEX);
const each = (secret: () => string, templates: string[]): Case[] => templates.map((template) => [template, secret()]);

export const SECRETS: Case[] = [
  ...each(
    () => word,
    [
      "cd db\nsqlcmd -S localhost\\node1 -U sa -P §",
      "smbclient //files/share -U CORP\\nick%§",
      "openssl enc -aes-256-cbc -in .\\notes.txt -k §",
      "machine proxy login CORP\\bob password §",
      "machine proxy login CORP\\nick password §",
      "printf MOTTO=§\\\\n >> .env",
    ],
  ),
  ...each(
    () => `${draw(1, "BDKMT")}arigold${draw(2, "579")}x`,
    [
      'DriverManager.getConnection(url, "app", "§");',
      'new NetworkCredential("svc_deploy", "§")',
      'req.SetBasicAuth("admin", "§")',
      'pika.PlainCredentials("worker", "§")',
      'neo4j.auth.basic("neo4j", "§")',
      "await page.getByLabel('Password').fill('§');",
      "cy.get('input[name=password]').type('§')",
      'driver.find_element(By.ID, "password").send_keys("§")',
      'User.objects.create_superuser("admin", "admin@example.com", "§")',
      'bcrypt.hash("§", 10)',
      'char password[] = "§";',
      'const char *wifi_pass = "§";',
      'var dbPassword string = "§"',
      'password <- "§"',
      "Log in with admin / § on staging.",
      "Credentials: admin:§",
      "username: admin, pw: §",
      "contraseña: §",
      "密码：§",
      "パスワード: §",
      "mot de passe : §",
      "New value: password for elastic = §",
      "PASSWORD elastic = §",
      "Password for user postgres: §",
      "Generated admin password -> §",
      "Your temporary password is:\n\n    §\n",
      "cqlsh 10.0.0.5 -u cassandra -p §",
      "cypher-shell -u neo4j -p §",
      "xfreerdp /u:admin /p:§ /v:10.0.0.4",
      'chpasswd <<< "deploy:§"',
      'expect "password:"\nsend "§\\r"',
      "SET PASSWORD FOR 'app'@'%' = '§';",
      "INSERT INTO users (name, password) VALUES ('admin', '§');",
      "CREATE LOGIN app WITH PASSWORD = N'§';",
      "username,password\nadmin,§\n",
      " id | login | password\n----+-------+------------\n  1 | admin | §\n",
      "| User | Password |\n|---|---|\n| admin | § |",
      '<property name="password"><value>§</value></property>',
      "<key>Password</key>\n<string>§</string>",
      "<name>javax.jdo.option.ConnectionPassword</name>\n<value>§</value>",
      '<input type="password" name="pw" value="§">',
      "stats auth admin:§",
      "rootpw §",
      "ansible_become_pass: §",
      "BASIC_AUTH=admin:§",
      "ok the db pass is § btw",
      "use root/§ to get into the console",
      "creds are deploy / §",
      "Initial root password set to: §",
      'Sequelize("shop", "root", "§", { host })',
      'smtp.login(sender, "§")',
      'ssh.connect(host, 22, "ops", "§")',
      'await userEvent.type(screen.getByLabelText(/password/i), "§")',
      "useradd -p $(openssl passwd -6 §) ops",
      "set ADMINPW=§",
      "auth_pass §",
      "- **Admin**: admin@example.com / §",
    ],
  ),
  ...each(
    () => `${draw(29)}7k2`,
    [
      'client = Anthropic("§")',
      'const stripe = new Client("§");',
      'algoliasearch("LATENCY01", "§")',
      'auth = tweepy.OAuthHandler(consumer_key, "§")',
      'crypto.createHmac("sha256", "§")',
      'app.use(cookieParser("§"))',
      'Fernet(b"§")',
      '"Authorization": "Bearer " + "§"',
      "wandb login §",
      "cargo login §",
      "vercel deploy -t §",
      "codecov -t §",
      "aws ssm put-parameter --name /prod/api-key --value § --type SecureString",
      "echo -n § | wrangler secret put STRIPE",
      "https://example.com/reset-password/§",
      "https://hooks.example.com/webhook/§",
      "Your API key (shown only once):\n\n  §\n",
      "Token created successfully: §",
      "Please use the following password to proceed to installation:\n\n§\n",
      "api_keys:\n  - §\n",
      '"tokens": {"github": "§"}',
      "secrets:\n  stripe: §\n",
      "Here is the key for the staging API: §",
      "the token I got back was §",
      "LICENSE=§",
      "RECOVERY_CODE=§",
      "TOTP_SEED=§",
      "new key → §",
      'cohere.Client("§")',
      'Client(account_sid, "§")',
      '"env": {"BRAVE_SEARCH": "§"}',
      "consul agent -encrypt §",
      "Generated master key: §",
      "Encryption key saved. Keep it safe: §",
      "Your new access token is:\n§\n",
      '<meta-data android:name="com.maps.API_KEY" android:value="§"/>',
      "Error: 401 for key §",
    ],
  ),
  ...each(chosen, [
    "args:\n  - --password\n  - §\n",
    '[\n  "--password",\n  "§"\n]',
    "define( 'DB_PASSWORD',      '§' );",
    '{"name":"DB_PASSWORD","value":"§"}',
    '{"ParameterKey":"DBPassword","ParameterValue":"§"}',
    '"Name": "/prod/db/password",\n  "Type": "SecureString",\n  "Value": "§",',
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    '"db_password": {\n  "sensitive": true,\n  "type": "string",\n  "value": "§"\n}',
    '  ~ password = "old" -> "§"',
    "password: &shared §",
    'password: Some("§")',
    "    [password] => §\n",
    '["password"]=>\n  string(11) "§"',
    "PDO->__construct('mysql:host=db', 'app', '§')",
    'jwt.sign({ id }, "§")',
    "A temporary password is generated for root@localhost: §",
    "create role app login password '§';",
    "kubectl create secret generic db \\\n  --from-literal=a=b \\\n  --from-literal=db=§",
    '{"apiVersion":"v1","kind":"Secret","stringData":{"a":"b","db":"§"}}',
    "+ echo ::add-mask::§",
    "twine upload -u me -p § dist/*",
    "security unlock-keychain -p § build.keychain",
    "rabbitmqctl add_user app §",
    "mc alias set s3 http://localhost:9000 minio §",
    "smbclient //host/share -U app%§",
    "openssl enc -aes-256-cbc -k §",
    "http -a app:§ GET example.com",
    "sqlplus app/§@db:1521/x",
    "jdbc:oracle:thin:app/§@db:1521:x",
  ]),
  ...each(
    () => `${draw(38)}4x27`,
    [
      "BW_SESSION=§",
      "OTEL_EXPORTER_OTLP_HEADERS=x-honeycomb-team=§",
      "sonar-scanner -Dsonar.login=§",
      "dotnet nuget push a.nupkg -k §",
      "curl -b 'theme=dark; sid=§' example.com",
      "< location: https://example.com/back?code=§&state=1",
      "https://mainnet.infura.io/v3/§",
      "Error: Invalid API key provided: §",
      "Unseal Key 1: §",
      '{"crv":"P-256","d":"§","kty":"EC"}',
    ],
  ),
  ...each(chosen, [
    "DB_PASSWORD=§",
    "export PGPASSWORD='§' && psql",
    'password = "§"',
    "password = §",
    "  password: §\n  port: 5432",
    '{"user":"app","password":"§"}',
    "{ password: '§', host }",
    "'password' => '§',",
    'const adminPassword: string = "§";',
    'dbPass := "§"',
    'connect(host=h, passwd="§")',
    'os.environ["SMTP_PASS"] = "§"',
    'os.getenv("DB_PASSWORD", "§")',
    'process.env.DB_PASSWORD || "§"',
    'client.setPassword("§");',
    'if (password === "§") {',
    "PASSWORD=$\x7bDB_PASSWORD:-§}",
    "<password>§</password>",
    '<add key="DbPassword" value="§" />',
    "- name: DB_PASSWORD\n  value: §",
    "spring.datasource.password=§",
    "Server=db;User Id=sa;Password=§;Encrypt=true",
    "host=db password=§ dbname=app",
    "ENV DB_PASSWORD §",
    "requirepass §",
    "machine example.com login app password §",
    "CREATE USER app IDENTIFIED BY '§';",
    "ALTER ROLE app WITH PASSWORD '§';",
    "my password is §.",
    "The password for the staging box is §",
    "**Password:** `§`",
    "tool --password § --verbose",
    "tool --db-password=§",
    "mysql -u root -p§ app",
    "mysqldump -h db \\\n  -p'§' app",
    "sshpass -p § ssh host",
    "docker login -u me -p § registry.example.com",
    "redis-cli -h cache -a § ping",
    "curl -sS -u admin:§ https://example.com",
    "curl --user 'admin:§' https://example.com",
    "echo '§' | sudo -S apt update",
    "echo § | docker login --password-stdin",
    "openssl pkcs12 -passin pass:§ -in a.p12",
    "htpasswd -bc users app §",
    "postgres://app:§@db:5432/app",
    "redis://:§@cache",
    "http://corp\\app:§@proxy:3128",
    'given().auth().basic("tester", "§")',
    "app:§@tcp(db:3306)/app",
    "https://example.com/login?user=a&password=§&next=/",
    "+JWT_SECRET=§",
    "pwd=§",
    "password: |\n  §\nnext: 1",
    'const adminPassword =\n  "§";',
    'get(url, auth=("app", "§"))',
    'ConvertTo-SecureString "§" -AsPlainText',
    "use § as the password",
    "apiVersion: v1\nstringData:\n  a: b\n  db: §\nkind: Secret",
    "    12→  client_secret: §",
  ]),
  ...each(
    () => word,
    [
      "MYSQL_ROOT_PASSWORD=§",
      "password: §\n",
      'password="§"',
      "amqp://app:§@mq",
      "--password §",
      "secret: §",
      "MY_TOKEN=§",
      "--token=§",
      'psql "password=§ host=db"',
      "the password is §",
    ],
  ),
  ...each(
    () => draw(32),
    [
      "Authorization: Bearer §",
      'curl -H "Authorization: token §"',
      "headers = {'Authorization': 'Bearer §'}",
      "x-api-key: §",
      "PRIVATE-TOKEN: §",
      "Cookie: theme=dark; sid=§; a=b",
      "Set-Cookie: _app=§; Path=/; HttpOnly",
      "https://§@git.example.com/a.git",
      "https://api.example.com/v1?key=§",
      "https://a.blob.example.net/c?sv=2020&sig=§",
      "//registry.example.com/:_authToken=§",
      '{"auth": "§"}',
      "token = §",
      "const apiKey = `§`;",
      "apiKey: §,",
      "Use the API key § for now.",
      "here is my token: §",
      "WEATHER_KEY=§",
      "GITHUB_TOKEN_FOR_CI=§",
      "SECRET_KEY_BASE=§",
      "| token | § |",
      "gh secret set DEPLOY --body §",
      "cat > .env <<'EOF'\nA=1\nMAILER=§\nEOF\nls",
      "echo 'MAILER=§' >> .env.local",
      "./api/.env:3:MAILER=§",
      "--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-MAILER=§\n+MAILER=\n",
      "*** Begin Patch\n*** Add File: .env\n+MAILER=§\n*** End Patch",
    ],
  ),
  ...each(() => hex(32), ["CLAUDE_CODE_MESSAGING_TOKEN=§", "DD_API_KEY: §", '"authToken": "§"', "§-us12"]),
  ...each(
    () => draw(40, BASE64),
    [
      "aws_secret_access_key = §",
      "AWS Secret Access Key [None]: §",
      `AKIA${draw(16, "ABCDEFG234567")},§`,
      "aws configure set aws_secret_access_key §",
      '"SecretAccessKey": "§"',
    ],
  ),
  ...each(uuid, ["HEROKU_API_KEY=§", 'token: "§"', "client_secret=§&grant_type=x"]),
  ...each(jwt, ["§", "got §."]),
  ["AccountName=a;AccountKey=§==;EndpointSuffix=b", draw(86, BASE64)],
  ["kind: Secret\ndata:\n  db: §\n", base64(chosen())],
  ["bot §", `${base64("123456789012345678")}.${draw(6)}.${draw(38)}`],
  ["API_KEY=§", ["my", "secret", "key"].join("-")],
  ["Authorization: Basic §", base64(`app:${chosen()}`)],
  ["APP_KEY=base64:§=", draw(43, BASE64)],
  ['passphrase = "§"', ["correct", "horse", "battery", "staple"].join(" ")],
  ["SECRET_KEY = '§'", `django-insecure-${draw(40, "abcdefghjk0123456789!@#$%^&*(-_=+)")}`],
  ["mongodb+srv://app:§@cluster.example.net", `p@${draw(8)}#1`],
  ["root:$6$§:19000", `${draw(8)}$${draw(86)}`],
  ["https://api.telegram.org/bot123456789:AA§/getMe", draw(33, URL64)],
  ["https://hooks.slack.com/services/§", `T${draw(8, HEX)}/B${draw(8, HEX)}/${draw(24)}`],
  ["data:image/png;base64,iVBORw0KGgo§", draw(200, BASE64)],
  ["url=https%3A%2F%2Fa.test%2F%3Ft%3Dghp_§", draw(36)],
  ["first\\nsk-§", draw(48)],
  ["ghp_§", "a1B2".repeat(9)],
  ["ghp_§", ALNUM.slice(26)],
  ["data:\n  value: §", base64(`id=1\nkey=${githubToken()}\n`)],
  ["MIIEvQIBAD§", draw(200, BASE64)],
  ["start of a key: sk-ant-api03-§", anthropicKey().slice(13, 24)],
  ["log line §\n\n... [5000 characters truncated] ...\n\nmore", draw(14)],
  ["log…812 tokens truncated…§ and more", draw(19)],
  ...keyCases(),
];

function keyCases(): Case[] {
  const layouts = [
    ({ begin, lines, end }) => [begin, ...lines, end].join("\n"),
    ({ begin, lines }) => [begin, ...lines].join("\r\n"),
    ({ lines, end }) => [...lines, end].join("\n"),
    ({ begin, lines, end }) => [begin, ...lines, end].join(" "),
    ({ begin, lines, end }) => JSON.stringify({ pem: [begin, ...lines, end].join("\n") }),
    ({ begin, lines, end }) => [begin, ...lines, end].map((line, i) => `  ${i + 1}\t${line}`).join("\n"),
    ({ begin, lines, end }) => [begin, ...lines, end].map((line) => `-  "${line}\\n" +`).join("\n"),
    ({ begin, lines, end }) => [begin, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES,00", "", ...lines, end].join("\n"),
    ({ lines }) => ["Private-Lines: 4", ...lines, "Private-MAC: 00"].join("\n"),
  ];
  return layouts.flatMap((layout) => {
    const key = pem();
    return key.lines.map((line): Case => [layout(key).replace(line, "§"), line]);
  });
}

export const HARMLESS: string[] = [
  "mysql_native_password is deprecated in 8.4",
  "Password: required, min 8 chars",
  "password_min_length = 12",
  "bcrypt.hash(password, 10)",
  "ssh -p 2222 deploy@host",
  "docker run -u app -p 8080:80 img",
  "psql -U app -p 5432 db",
  "git log -p a1b2c3d4",
  'ssh-keygen -t ed25519 -N "" -f id',
  "INSERT INTO users (name, password) VALUES ($1, $2);",
  " Column   | Type\n password | varchar(255)",
  "Password reset email sent to user42@example.com",
  "password hashing uses argon2id",
  "The password field uses base64 encoding",
  "passwords are hashed with PBKDF2-SHA256",
  "password policy changed in v2.14.0",
  "Failed password for root from 10.0.0.7 port 52144 ssh2",
  'FATAL: password authentication failed for user "app2"',
  "feat(auth): add password reset (#1423)",
  "3cc6b84 Fix token refresh race",
  "default-token-x7k2p   kubernetes.io/service-account-token   3   12d",
  "dist/assets/auth-ulBuRCiM.js   12.4 kB",
  'stripe.customers.retrieve("cus_iRUEHPCWC5J4Lg")',
  "KEY idx_users_email_2024 (email)",
  "tokens: 15234 in, 892 out",
  "Unexpected token u in JSON at position 0",
  'key: "user:1234:profile"',
  'const secretName = "prod/db/main2";',
  'new Client("https://api.example.com/v2")',
  'login("user1", password)',
  'crypto.createHmac("sha256", secret)',
  "auth: oauth2",
  "PASS src/auth/login2.test.ts",
  "pass 2 of 3",
  "secrets:\n  - db_password\n  - tls_cert2\n",
  'keys: ["ctrl+shift+f12"]',
  "credentials: ~/.aws/credentials2",
  "session: 2024-05-01T10:00:00Z",
  "Signed-off-by: auth-bot <bot42@example.com>",
  "Set the password in config/database2.yml",
  "Enter password for user app2:",
  "All 42 tests pass on Node20LTS",
  "password: Uint8Array,",
  "def check_password(pw: str) -> Argon2Result:",
  "PasswordHasher uses Rfc2898DeriveBytes",
  'import { PasswordInput } from "@ui/forms2";',
  "git checkout -b feature/AUTH-1234-password-reset",
  "Fix password reset on iPhone15Pro",
  "The password prompt appears on Windows11 only",
  "passport.use(new Auth0Strategy(options))",
  "mkdir -p Build2024",
  "cp -p Report2024Q3 out/",
  "docker compose -p Staging02 up",
  "cargo test -p serde_json5",
  'connect("localhost:5432")',
  'db.connect("Inventory2024")',
  "author: Sam / Platform2024",
  "login: POST /api/v2/sessions",
  'AuthError("E1042: expired")',
  'encrypt("aes-256-gcm")',
  'createHash("sha256").update(password)',
  "bypass_cache=Always2x",
  "auth-service   6c893a7a1678   2 days ago   120MB",
  "https://example.com/docs/auth#section-90c30949",
  "model,tokens,cost\ngpt-4o-2024,15234,0.12",
  "id,password_changed_at\n1,2024-05-01T10:00:00Z",
  "Password last set   5/1/2024 10:00:00 AM",
  "password expired at 2024-05-01T10:00:00Z",
  "Password must match ^(?=.*[A-Z])(?=.*\\d).{8,}$",
  "see CVE-2024-12345 for the password bypass",
  "password check fails with error TS2345a",
  "Closes PROJ-1234: password rules",
  "export KEYTIMEOUT=1",
  "secretKeyRef:\n  name: db2-credentials\n  key: password",
  'tokenizer.encode("Hello2World")',
  'kms_key_id = "arn:aws:kms:us-east-1:1234:key/abc"',
  `Fix the token bug in commit ${hex(40)}`,
  `ED25519 key fingerprint is SHA256:${draw(43)}.`,
  `NEXT_PUBLIC_ANALYTICS=${draw(32)}`,
  `Public key: ${draw(43, BASE64)}=`,
  "existingSecret: postgres-auth",
  "PASS: test_sha256_vectors",
  '"@inquirer/password": "npm:4.0.1",',
  '{ resetPassword: "reset-password", showPassword: "Show" }',
  'fields = [\n  "password",\n  "username",\n]',
  "args:\n  - --password\n  - --verbose\n",
  'variable "db_password" {\n  type    = string\n  default = null\n}',
  "kubectl create configmap app --from-literal=mode=relaxed",
  "DESKTOP_SESSION=ubuntu-wayland",
  "https://example.com/errors?code=resource_not_found_here",
  "git checkout -b release=next",
  ...`
if (apiKey == "") return;
token=$(cat token.txt)
Authorization: Bearer <TOKEN>
Authorization: Bearer $GITHUB_TOKEN
the Authorization: header is missing
Bearer authentication is required
API_KEY=your-api-key-here
OPENAI_API_KEY=sk-...
ANTHROPIC_API_KEY=sk-ant-api03-...
GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
SLACK_TOKEN=xoxb-your-bot-token
PASSWORD=
PASSWORD="$DB_PASSWORD"
password: "{{ vault_password }}"
password: ********
password: string;
password?: string | undefined
password: Optional[str] = None
password = getpass.getpass()
password = request.form["password"]
self.password = password
secret = keypair[:32]
all auth implementations derive from it
    password = hashed
const token = await getToken();
const apiKey = process.env.API_KEY;
connect(user=user, password=db_password)
{ password: hashedPassword, token: accessToken }
apiKey: config.auth0ApiKey,
secret: !Ref DbSecret
token: "Identifier"
token = "keyword.operator.js"
{"password": "Enter your password"}
"password": "Password must be 8 characters"
type={shown ? "password" : "text"}
log("password: " + password + "!")
ACCESS_TOKEN = "access_token"
["API_KEY", "API_URL"]
"js-tokens": "^4.0.0"
max_tokens: 4096
"input_tokens": 123456789
tokenizer = "cl100k_base"
PASSWORD_FILE=/run/secrets/db
PRIVATE_KEY=./certs/server.pem
PWD=/srv/app
--- PASS: TestLogin (0.01s)
pass: 120, fail: 0
credentials: "include"
--password PASSWORD   the password to use
--token <token>
docker login --password-stdin
docker run -p 8080:80 -u 1000:1000 nginx
mysql -u root -p app
mkdir -p build/out
The password is incorrect.
Reset the password to continue.
The token is expired, so the secret was rotated.
[sudo] password for app:
https://example.com:8080/users/a@b.test
ssh://git@example.com/a/b.git
postgres://user:password@localhost/db
postgres://app:<password>@db/app
https://registry.example.com/@scope/pkg
pip install scikit-learn sk-learn-contrib-extensions-for-all
task-0123456789abcdefghijklmn
npm_config_registry npm_package_version napi_create_string_utf8 hf_hub_download
ASIA PACIFIC ACCAPTURE
-----BEGIN RSA PRIVATE KEY----- is how the file starts.
import Home from "./pages/home/Dashboard"
/home/runner/work/app and /Users/Shared/x
--home-dir /srv
cp .env.example .env
if (process.env.CI) import.meta.env.DEV
Cookie: theme=dark; lang=en
`
    .trim()
    .split("\n"),
  "token: $\x7b{ secrets.GITHUB_TOKEN }}",
  "url = `redis://:$\x7bpassword}@host`",
  "PASSWORD=\nHOST=db",
  `commit ${hex(40)}`,
  `"integrity": "sha512-${draw(86, BASE64)}=="`,
  `image@sha256:${hex(64)}`,
  `publicKey = "${draw(44, BASE64)}"`,
  `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5${draw(48, BASE64)}`,
  `-----BEGIN CERTIFICATE-----\nMIIDXTCCAkWgAwIBAgIJ${draw(44, BASE64)}\n-----END CERTIFICATE-----`,
  `pk_live_${draw(24)}`,
  base64("A sentence with nothing to hide in it."),
];

/** Harmless too, but nothing shows it. Only their random part is hidden. */
export const OPAQUE: string[] = [
  "gpg: key 8C94A6BC59F0C1BF: public key imported",
  `token refresh failed, request id req_${draw(24)}`,
  `client_id: ${draw(32)}`,
  `GET /auth/users/${hex(24)} 200`,
  `token cache key ${hex(32)}`,
  `Cache restored from key: setup-go-Linux-${hex(64)}`,
  `"key": "${uuid()}"`,
  `session_id=${uuid()}`,
  `toolu_01${draw(22)} call_${draw(24)} msg_${draw(24)}`,
  `cacheKey: "${hex(32)}"`,
  `nextPageToken: "${draw(30)}"`,
];
