/**
 * Keys that are recognised by a prefix. The formats are those that the gitleaks, Betterleaks and OSV-SCALIBR projects
 * list. Keys with no prefix are left to the rules that read context.
 */

const ALNUM = "A-Za-z0-9";
const HEX = "a-fA-F0-9";
const UPPER = "A-Z0-9";
const LOWER = "a-z0-9";
const URL64 = "\\w-";
const DOTTED = "\\w.-";
const BASE64 = "\\w+/=-";

/**
 * `length` is the usual minimum after the prefix. `plain` marks a prefix that other things start with too, so that only
 * a key of full length counts.
 */
export type VendorRow = [rule: string, prefixes: string, alphabet: string, length: number, plain?: "plain"];

export const VENDORS: readonly VendorRow[] = [
  ["trec-token", "trec_", HEX, 48],

  // Models and tools for them
  ["anthropic-key", "sk-ant-", URL64, 101],
  ["openai-key", "sk-proj-", URL64, 124],
  ["openai-key", "sk-svcacct- sk-admin-", URL64, 124],
  ["openrouter-key", "sk-or-v1-", HEX, 64],
  ["langfuse-key", "sk-lf-", URL64, 36],
  ["cerebras-key", "csk-", LOWER, 48],
  ["cursor-key", "key_", LOWER, 64, "plain"],
  ["e2b-key", "e2b_", ALNUM, 30],
  ["fireworks-key", "fw_", ALNUM, 20],
  ["groq-key", "gsk_", ALNUM, 52],
  ["huggingface-token", "hf_ api_org_", ALNUM, 34],
  ["jina-key", "jina_", URL64, 60],
  ["langsmith-key", "lsv2_pt_ lsv2_sk_", "\\w", 43],
  ["llamacloud-key", "llx-", ALNUM, 44],
  ["nvidia-key", "nvapi-", URL64, 60],
  ["perplexity-key", "pplx-", ALNUM, 48],
  ["pinecone-key", "pcsk_", "\\w", 69],
  ["replicate-token", "r8_", ALNUM, 37],
  ["runpod-key", "rpa_", ALNUM, 46],
  ["xai-key", "xai-", ALNUM, 80],

  // Clouds and hosting
  ["alibaba-key", "LTAI", ALNUM, 20],
  ["aws-access-key", "AKIA ASIA ABIA ACCA", UPPER, 16],
  ["aws-bedrock-key", "ABSK bedrock-api-key-", BASE64, 109],
  ["cloudflare-token", "cfut_ cfat_", ALNUM, 48],
  ["cloudflare-origin-key", "v1.0-", `${HEX}-`, 171, "plain"],
  ["daytona-key", "dtn_", HEX, 64],
  ["deno-token", "ddp_ ddo_", ALNUM, 36],
  ["digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", HEX, 64],
  ["fly-token", "fo1_", URL64, 43],
  ["fly-token", "fm1a_ fm1r_ fm2_", BASE64, 100],
  ["google-api-key", "AIza", URL64, 35],
  ["google-api-key", "AQ.Ab8R", URL64, 46],
  ["google-oauth-secret", "GOCSPX-", URL64, 28],
  ["google-oauth-token", "ya29.", DOTTED, 50],
  ["heroku-key", "HRKU-", URL64, 60],
  ["openshift-token", "sha256~", URL64, 43],
  ["pulumi-token", "pul-", HEX, 40],
  ["render-key", "rnd_", ALNUM, 28],
  ["scalingo-token", "tk-us-", URL64, 48],
  ["tailscale-key", "tskey-", URL64, 36],
  ["vercel-token", "vcp_ vci_ vca_ vcr_ vck_", ALNUM, 24],
  ["yandex-key", "AQVN", URL64, 35],

  // Code, builds and packages
  ["artifactory-key", "AKCp", ALNUM, 69],
  ["atlassian-token", "ATATT3", BASE64, 186],
  ["bitbucket-token", "BBDC-", BASE64, 32],
  ["buildkite-token", "bkua_ bkaa_ bkaj_ bkar_ bkct_ bkpt_ bkpat_ bkps_", URL64, 40],
  ["circleci-token", "CCIPAT_ CCIPRJ_", "\\w", 63],
  ["clojars-token", "CLOJARS_", ALNUM, 60],
  ["docker-token", "dckr_pat_ dckr_oat_", URL64, 27],
  ["docker-swarm-token", "SWMTKN-1- SWMKEY-1-", BASE64, 40],
  ["github-token", "ghp_ gho_ ghu_ ghs_ ghr_", ALNUM, 36],
  ["github-token", "github_pat_", "\\w", 82],
  ["gitlab-token", "glpat- gldt- glrt- glptt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat-", DOTTED, 20],
  ["gitlab-token", "GR1348941", URL64, 20],
  ["npm-token", "npm_", ALNUM, 36],
  ["nuget-key", "oy2", LOWER, 43],
  ["packagist-token", "packagist_acs_ packagist_ort_ packagist_out_ packagist_uut_", HEX, 64],
  ["postman-key", "PMAK-", `${HEX}-`, 59],
  ["pypi-token", "pypi-Ag", URL64, 60],
  ["rubygems-key", "rubygems_", HEX, 48],
  ["sonar-token", "squ_ sqp_ sqa_", ALNUM, 40],
  ["sourcegraph-token", "sgp_", "\\w", 40],

  // Data and monitoring
  ["astra-token", "AstraCS:", `${ALNUM}:`, 20],
  ["cockroach-key", "CCDB1_", "\\w", 63],
  ["databricks-token", "dapi", HEX, 32],
  ["dynatrace-token", "dt0c01.", DOTTED, 89],
  ["elastic-key", "essu_", BASE64, 60],
  ["grafana-token", "glc_ glsa_", BASE64, 32],
  ["grafana-token", "eyJrIjoi", BASE64, 40],
  ["mongodb-atlas-secret", "mdb_sa_sk_", URL64, 40],
  ["neon-key", "napi_", ALNUM, 64],
  ["newrelic-key", "NRAK- NRII-", URL64, 27],
  ["planetscale-token", "pscale_tkn_ pscale_oauth_ pscale_pw_", DOTTED, 32],
  ["posthog-key", "phx_", ALNUM, 41],
  ["prefect-key", "pnu_", ALNUM, 36],
  ["sentry-token", "sntrys_ sntryu_", BASE64, 64],
  ["supabase-key", "sbp_ sb_secret_", URL64, 31],

  // Secret managers
  ["1password-token", "ops_eyJ", BASE64, 250],
  ["1password-secret-key", "A3-", `${UPPER}-`, 36],
  ["age-key", "AGE-SECRET-KEY-1", UPPER, 58],
  ["doppler-token", "dp.pt. dp.st. dp.ct. dp.sa.", DOTTED, 43],
  ["vault-token", "hvs. hvb.", URL64, 24],

  // Payments and shops
  ["duffel-token", "duffel_live_ duffel_test_", URL64, 43],
  ["easypost-key", "EZAK EZTK", ALNUM, 54],
  ["flutterwave-key", "FLWSECK- FLWSECK_TEST-", URL64, 34],
  ["paddle-key", "pdl_live_apikey_", "\\w", 53],
  ["plaid-token", "access-sandbox- access-development- access-production-", `${HEX}-`, 36],
  ["shippo-token", "shippo_live_ shippo_test_", HEX, 40],
  ["shopify-token", "shpat_ shpca_ shppa_ shpss_", HEX, 32],
  ["square-token", "sq0atp- sq0csp-", URL64, 22],
  ["stripe-key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", ALNUM, 24],
  ["webhook-secret", "whsec_", BASE64, 32],

  // Messages and documents
  ["adobe-secret", "p8e-", ALNUM, 32],
  ["brevo-key", "xkeysib-", URL64, 81],
  ["discord-webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", "\\w/-", 78],
  ["facebook-token", "EAAC EAAM", ALNUM, 100],
  ["figma-token", "figd_", URL64, 38],
  ["frameio-token", "fio-u-", URL64, 64],
  ["linear-key", "lin_api_ lin_oauth_", ALNUM, 40],
  ["mailersend-token", "mlsn.", ALNUM, 30],
  ["mailgun-key", "key-", HEX, 32, "plain"],
  ["mapbox-token", "sk.eyJ1Ijoi", DOTTED, 38],
  ["notion-token", "ntn_", ALNUM, 46],
  ["notion-token", "secret_", ALNUM, 43, "plain"],
  ["readme-key", "rdme_", LOWER, 70],
  ["sendgrid-key", "SG.", DOTTED, 66],
  ["slack-token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xoxe. xapp-", DOTTED, 40],
  ["slack-cookie", "xoxd-", `%${BASE64}`, 100],
  ["slack-webhook", "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", `${ALNUM}/`, 43],
  ["teams-webhook", ".webhook.office.com/webhookb2/", "\\w@/-", 100],
  ["typeform-token", "tfp_", DOTTED, 59],

  // Prefixes that many vendors share. They come last, so that a row above names the placeholder if it can.
  ["api-key", "sk-", URL64, 20],
  ["api-key", "sk_", ALNUM, 32],
];

/** Keys whose fixed part is not a prefix. `before` is matched up to the anchor, and `rest` from the anchor on. */
export const SHAPED_KEYS: readonly { rule: string; anchors: string[]; before?: RegExp; rest: RegExp }[] = [
  { rule: "airtable-token", anchors: ["pat"], rest: /\bpat[A-Za-z0-9]{14}\.[a-f0-9]{64}/y },
  { rule: "azure-client-secret", anchors: ["7Q~", "8Q~"], before: /[\w~.]{3}$/, rest: /\dQ~[\w~.-]{31,34}/y },
  {
    rule: "discord-token",
    anchors: ["MTA", "MTE", "MTI", "MTM", "MTQ"],
    rest: /\bMT[A-Za-z\d]{22,26}\.[\w-]{6,7}\.[\w-]{27,}/y,
  },
  { rule: "mailchimp-key", anchors: ["-us"], before: /[a-f0-9]{32}$/, rest: /-us\d\d?\b/y },
  { rule: "resend-key", anchors: ["re_"], rest: /\bre_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}\b/y },
  { rule: "telegram-token", anchors: [":AA"], before: /\d{6,16}$/, rest: /:AA[\w-]{32,34}/y },
  { rule: "terraform-token", anchors: [".atlasv1."], before: /[A-Za-z0-9]{14}$/, rest: /\.atlasv1\.[\w=-]{60,}/y },
  {
    rule: "jwt",
    anchors: ["eyJ"],
    rest: /(?<![\w-])eyJ[\w-]{10,4096}\.(?:eyJ[\w.-]{8,}|[\w-]{0,1024}\.[\w.-]{20,})(?<!\.)/y,
  },
  {
    rule: "password-hash",
    anchors: ["$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2"],
    rest: /\$\w{1,8}\$(?=(?:[\w./+=,]{0,64}\$){0,4}[\w./+]{22})[\w./+=,$]+/y,
  },
];
