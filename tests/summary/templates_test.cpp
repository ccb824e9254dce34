#include "summary/templates.hpp"

#include <doctest/doctest.h>

#include <algorithm>

using errkb::summary::group_shapes;
using Texts = std::vector<std::string>;

namespace {

Texts templates_of(Texts shapes) {
  std::ranges::sort(shapes);
  const std::vector<std::string_view> views(shapes.begin(), shapes.end());
  Texts texts;
  std::size_t members = 0;
  for (const auto& found : group_shapes(views)) {
    texts.push_back(found.text);
    members += found.members.size();
  }
  CHECK(members == shapes.size());
  return texts;
}

std::string name_of(int number) {
  std::string name = "q";
  for (; number > 0; number /= 20) name += static_cast<char>('a' + number % 20);
  return name + "z";
}

}  // namespace

TEST_CASE("shapes that differ in names are joined") {
  CHECK(
      templates_of({"login failed for user ann from gate", "login failed for user bob from <*>"}) ==
      Texts{"login failed for user <*> from <*>"});
  CHECK(templates_of({"topic mail has no leader", "topic audit has no leader"}) ==
        Texts{"topic <*> has no leader"});
  CHECK(templates_of({"cannot seal ash today", "cannot seal elm today", "cannot seal oak today",
                      "cannot seal yew today"}) == Texts{"cannot seal <*> today"});
  CHECK(templates_of({"用户ann登录失败", "用户bob登录失败"}) == Texts{"用户<*>登录失败"});
}

TEST_CASE("a name that never varies stays in the template") {
  CHECK(templates_of({"login failed for user ann"}) == Texts{"login failed for user ann"});
  CHECK(templates_of({}).empty());
}

TEST_CASE("different errors stay apart") {
  for (const Texts& shapes : std::vector<Texts>{
           {"connection refused", "connection reset"},
           {"buffer full", "disk full", "pool full", "queue full"},
           {"dial <*> failed: connection refused", "dial <*> failed: connection reset"},
           {"failed to close the ledger", "failed to open the ledger", "failed to read the ledger",
            "failed to write the ledger"},
           {"sync died with EACCES now", "sync died with EIO now", "sync died with ENOENT now",
            "sync died with EPERM now"},
           {"error TS2304 in the ledger", "error TS2305 in the ledger"},
           {"写入 账本 失败", "读取 账本 失败"}}) {
    CHECK(templates_of(shapes) == shapes);
  }
}

TEST_CASE("twenty thousand shapes are grouped without comparing pairs") {
  Texts shapes;
  for (int number = 0; number < 10'000; ++number) {
    shapes.push_back("the ledger of " + name_of(number) + " could not be sealed after <*> tries");
    shapes.push_back(name_of(number) + " broke " + name_of(number) + " while " + name_of(number));
  }
  CHECK(templates_of(shapes).size() == 10'001);
}
