#include "summary/redaction.hpp"

#include <doctest/doctest.h>

#include <random>

#include "summary/line_shape.hpp"

using errkb::model::Hit;
using errkb::summary::redact;
using errkb::summary::redacted;

namespace {

std::string filled(std::string form, const std::string& value) {
  return form.replace(form.find("§"), std::string_view("§").size(), value);
}

std::string filler(std::size_t size) {
  std::string text;
  while (text.size() < size) text += "aB3x";
  return text.substr(0, size);
}

void check_masks(const std::string& form, const std::string& secret) {
  const std::string expected = filled(form, "[redacted]");
  CHECK(redacted(filled(form, secret)) == expected);
  CHECK(redacted(expected) == expected);
}

Hit hit_on(const std::string& text, const std::string& matched, errkb::model::Captures captures) {
  Hit hit;
  hit.text = text;
  hit.span = {text.find(matched), text.find(matched) + matched.size()};
  hit.captures = std::move(captures);
  return hit;
}

std::string matched_in(const Hit& hit) {
  return hit.text.substr(hit.span.begin, hit.span.end - hit.span.begin);
}

}  // namespace

TEST_CASE("the value of a secret name is masked in every notation") {
  for (const char* form : {"login failed password=§ user=bob",
                           "password: §",
                           "DB_PASSWORD=§ ./run",
                           "PGPASSWORD='§' psql",
                           "os.environ['HF_TOKEN'] = '§'",
                           "POST /login?user[password]=§&next=1",
                           "API key: §",
                           "SECRET_KEY_BASE=§",
                           "DB_PASSWORD_PROD=§",
                           R"({"api_key": "§", "n": 1})",
                           R"({\"clientSecret\":\"§\"})",
                           "{'token': '§'}",
                           "GET /v1?access_token=§&page=2",
                           "run --token § --fast",
                           "run --api-key=§",
                           "['run', '--password', '§']",
                           "Server=db;Pwd=§;Database=app",
                           "aws_secret_access_key = §",
                           "(secret=§)",
                           "X-Api-Key: §",
                           "<password>§</password>",
                           "密码：§，请重试",
                           "数据库密码=§",
                           "Authorization: Bearer §",
                           "Authorization: §",
                           R"("Authorization": ["Basic §"])",
                           "curl -u bob:§ host",
                           "ALTER ROLE a PASSWORD '§'",
                           "_authToken=§",
                           "DB_PASS=§",
                           "mysql -u root -p§ shop",
                           "/usr/bin/mysqldump -h db -p'§'",
                           "Command '['mysql', '-uroot', '-p§', 'shop']' failed",
                           "Command 'mariadb -p§' failed",
                           "sshpass -p § ssh -p 22 host",
                           R"([\"docker\", \"login\", \"-p\", \"§\"])",
                           "redis-cli -h cache -a § ping",
                           "postgres://app:§@db:5432/x",
                           "redis://:§@cache",
                           "app:§@tcp(db:3306)/x",
                           "mysql://app:§@tcp(db)/x",
                           "jdbc:oracle:thin:app/§@db",
                           "password=b'§'",
                           ":password => \"§\""}) {
    for (const char* secret : {"swordfish", "Tr0ub4dor", "a!b#c$9"}) check_masks(form, secret);
  }
}

TEST_CASE("a password's punctuation does not end it") {
  check_masks("password=§ next", "a,b;c&d)e");
  check_masks(R"(password="§" next)", R"(two \" words)");
  check_masks("password=\"§", "cut short");
  check_masks("amqp://app:§@mq/vhost", "p@ss");
  check_masks("amqp://app:§@mq/vhost", "pa/ss");
}

TEST_CASE("headers, signatures and keys are masked") {
  check_masks("-H 'Cookie: §' -v", "sid=abc; theme=dark");
  check_masks("Authorization: Digest §", R"(username="a", response="b")");
  check_masks("sent Bearer § to the gateway", filler(20));
  check_masks("sent Basic §", filler(15) + "=");
  check_masks("https://b.test/o?X-Amz-Signature=§&x=1", filler(64));
  check_masks("https://b.test/o?sv=1&sig=§", filler(20) + "%3D");
  check_masks("https://§@git.test/a.git", filler(40));
  check_masks(std::string("https://hooks.slack.com/") + "services/§", "T0/B0/" + filler(24));
  const std::string label = std::string("RSA PRIVATE") + " KEY-----";
  check_masks("bad key -----BEGIN " + label + "§-----END " + label, "\\n" + filler(64) + "\\n");
  check_masks("-----BEGIN " + label + " §", filler(64) + " " + filler(9));
  for (const char* form : {"§", "ERROR § ", R"("\n§\n")"}) {
    for (const std::size_t width : {64, 70}) check_masks(form, filler(width - 2) + "+/");
  }
}

TEST_CASE("vendors' tokens are masked wherever they stand") {
  for (const char* prefix :
       {"AKIA", "ghp_", "github_pat_", "glpat-", "xoxb-", "hf_", "sk-", "sk-ant-", "AIza", "npm_",
        "pypi-AgE", "sk_live_", "wandb_v1_", "eyJ"}) {
    for (const char* form : {"§", "rejected §.", "a '§' b", "q%3D§", "凭据§无效"}) {
      check_masks(form, prefix + filler(36));
    }
  }
}

TEST_CASE("ordinary error text stays readable") {
  for (const char* text : {"",
                           "Unexpected token: }",
                           "Unexpected token: foo",
                           "Unexpected token '<'",
                           "password authentication failed for user \"app\"",
                           "max_tokens=512",
                           "DB_PASSWORD_FILE=/run/secrets/db",
                           "[password]: prompt shown",
                           "duplicate key: orders17",
                           "tokens/s=48211",
                           "Access denied (using password: YES)",
                           "KeyError: 'x'",
                           "pad_token='<pad>'",
                           "at commit 3f786850e387550fdab836ed7e6dc881de23001b",
                           "PWD=/home/dev",
                           "cat: /etc/passwd: Input/output error",
                           "failed to refresh token: context canceled",
                           "invalid token: expired",
                           "reading credentials: exec: no helper",
                           "secret \"db-login\" not found",
                           "--password is required",
                           "hf_hub_download_with_progress_and_retries failed",
                           "task-0123456789abcdef0123456789 died",
                           "https://registry.test:443/@scope/name",
                           "ssh://git@git.test:22/a",
                           "docker run -u 1000:1000",
                           "Basic authentication failed",
                           "Bearer token missing",
                           "key=session-0123456789abcdef",
                           "Token::parse failed",
                           "密码错误",
                           "password= user=bob",
                           "mysql -u root -p shop",
                           "mysql -P3306 --protocol=tcp | tar -pxf a",
                           "gcc -I/usr/include/mysql/x -lmysqlclient -pthread",
                           "docker run --name mongo -p 27017:27017",
                           "sshpass -f file ssh -p 22 host",
                           "AbstractTransactionalMessageListenerContainerFactoryBeanResolver",
                           "token=<*> password=\"<*>\""}) {
    CHECK(redacted(text) == text);
  }
}

TEST_CASE("no part of a secret survives in a redacted shape") {
  for (const char* form : {"login failed: password: §", "failed: run --token § now",
                           "failed 密码：§", "failed: password=§", "failed: mq://a:§@b",
                           "failed: a:§@tcp(b)", "failed: /usr/bin/mysql -p§ shop"}) {
    for (const char* secret : {"swordfish", "x9!swordfish", "swordfish#12", "1(swordfish(x"}) {
      std::string shape;
      errkb::summary::append_shape(filled(form, secret), shape);
      CAPTURE(shape);
      CHECK(errkb::summary::redacted_shape(shape, filled(form, secret)).find("swordfish") ==
            std::string::npos);
    }
  }
}

TEST_CASE("a hit keeps its span and loses the secrets in its captures") {
  const std::string text = "token=a1b2c3 login as app with password=swordfish failed twice";
  Hit hit =
      hit_on(text, "login as app with password=swordfish failed",
             {{"user", "app"}, {"all", "swordfish"}, {"part", "dfis"}, {"pair", "password=swo"}});
  redact(hit);
  CHECK(hit.text == redacted(text));
  CHECK(matched_in(hit) == "login as app with password=[redacted] failed");
  CHECK(hit.captures == errkb::model::Captures{{"user", "app"},
                                               {"all", "[redacted]"},
                                               {"part", "[redacted]"},
                                               {"pair", "password=[redacted]"}});
  hit = hit_on(text, "b2c3 login as app with password=sw", {});
  redact(hit);
  CHECK(matched_in(hit) == "[redacted] login as app with password=[redacted]");
}

TEST_CASE("redacting twice changes nothing more") {
  const std::vector<std::string> parts{"password", "token",    "Cookie", "Authorization",
                                       "Bearer",   "--secret", "-u",     "sig",
                                       "密码",     "=",        "=",      ":",
                                       ": ",       " ",        " ",      "\"",
                                       "'",        "\\",       "&",      ",",
                                       ")",        "a",        "x9",     "<*>",
                                       "db://",    "@",        "/",      "ghp_" + filler(36)};
  std::mt19937 chance(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (int part = 0; part < 9; ++part) text += parts[chance() % parts.size()];
    const std::string once = redacted(text);
    CAPTURE(text);
    REQUIRE(redacted(once) == once);
  }
}

TEST_CASE("a megabyte of near secrets is redacted without delay") {
  for (const char* part :
       {"token=", "PWD=/", "a://", "a://b:@", "sk-", "key=", "-u ", "Bearer ", "\\", "PRIVATE KEY ",
        "token:\"", "@tcp(", "密码：", "password=,", "mysql -p ", "login -p '", "aB3x"}) {
    std::string text;
    while (text.size() < 1'000'000) text += part;
    CHECK_FALSE(redacted(text).empty());
  }
}
