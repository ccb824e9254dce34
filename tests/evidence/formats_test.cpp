#include <doctest/doctest.h>

#include "evidence/counters.hpp"
#include "evidence/line_prefix.hpp"
#include "evidence/path_origin.hpp"

using namespace errkb::evidence;
using Names = std::vector<std::string>;

namespace {

Stamp stamp_in(std::string_view line) { return find_stamp(line).value_or(FoundStamp()).stamp; }

}  // namespace

TEST_CASE("times are read as loggers write them") {
  for (const char* line :
       {"2025-03-06 17:42:19,5 x", "[2025/03/06 17:42:19]", "03/06/2025 17:42:19 - INFO",
        "25/03/06 17:42:19 WARN", "[Thu Mar  6 17:42:19 2025] x", "at 2025-03-06T17:42:19Z"}) {
    CHECK(to_text(stamp_in(line)) == "2025-03-06 17:42:19");
  }
  for (const char* line : {"Mar  6 17:42:19 a", "[E306 17:42:19.1 a.cpp:1]", "W0306 17:42:19.1 7",
                           "INFO 03-06 17:42:19 x"}) {
    CHECK(to_text(stamp_in(line)) == "03-06 17:42:19");
  }
  CHECK_FALSE(find_stamp("10/90 [01:10:00<09:00:00]"));
}

TEST_CASE("each form of a date gives the same day") {
  for (const char* line :
       {"2025.03.06 17:42:19 x", "06.03.2025 17:42:19 x", "20250306-17:42:19:606|x",
        "10.0.0.1 - - [06/Mar/2025:17:42:19 +0800] x", "1:M 06 Mar 2025 17:42:19.123 # x",
        "06-Mar-2025 17:42:19.123 SEVERE", "Mar 06, 2025 5:42:19 PM x", "Mar 6, 2025 05:42:19 PM",
        "E20250306 17:42:19.1 7 a.cc:1]", "[03/06/25 17:42:19] ERROR", "[3/6/2025 5:42:19 PM] x",
        "3/6/25 17:42:19 x", "2025/3/6 17:42:19 x", "2025年3月6日 17:42:19 x",
        "2025年03月06日 17:42:19", "Thu Mar  6 17:42:19 2025 x", "Thu Mar  6 17:42:19 UTC 2025",
        "[Thu Mar 06 17:42:19.123456 2025] [core:error]"}) {
    CAPTURE(std::string_view(line));
    CHECK(to_text(stamp_in(line)) == "2025-03-06 17:42:19");
  }
}

TEST_CASE("the day comes first where the month cannot") {
  CHECK(to_text(stamp_in("25/03/2025 17:42:19")) == "2025-03-25 17:42:19");
  CHECK(to_text(stamp_in("25/3/2025 7:42:19")) == "2025-03-25 07:42:19");
}

TEST_CASE("twelve o'clock starts each half of the day") {
  CHECK(to_text(stamp_in("03/06/2025 12:00:01 AM x")) == "2025-03-06 00:00:01");
  CHECK(to_text(stamp_in("Thu Mar  6 05:42:19 PM CET 2025")) == "2025-03-06 17:42:19");
  CHECK(to_text(stamp_in("03/06/2025 12:00:01 PM x")) == "2025-03-06 12:00:01");
  CHECK(to_text(stamp_in("03/06/2025 05:00:01 PMIX x")) == "2025-03-06 05:00:01");
}

TEST_CASE("a number after the time is a year only in brackets or after a weekday") {
  for (const char* line : {"I0306 17:42:19.1 2025 a.cc:1]", "Mar  6 17:42:19 host 2025 x",
                           "Thu Mar  6 17:42:19 20251 x", "Thu Mar  6 17:42:19"}) {
    CHECK(to_text(stamp_in(line)) == "03-06 17:42:19");
  }
}

TEST_CASE("what no calendar or clock shows is no time") {
  for (const char* line :
       {"2025-02-29 10:00:00", "Apr 31 10:00:00", "2025-13-01 10:00:00", "2025-03-06 10:61:00",
        "Epoch 1 10/20 0:00:12", "shard 1/2/3 17:42:19", "17:42:19 x"}) {
    CAPTURE(std::string_view(line));
    CHECK_FALSE(find_stamp(line));
  }
  CHECK(stamp_in("[   12.345678] x").is_uptime());
}

TEST_CASE("a time without a year takes the nearest") {
  CHECK(stamp_in("Jan  1 00:00:05 a") - stamp_in("2024-12-31 23:59:55") == 10);
  CHECK(stamp_in("2025-01-01 00:00:05") - stamp_in("Dec 31 23:59:55 a") == 10);
  CHECK(stamp_in("Mar  1 00:00:00 a") - stamp_in("2024-02-28 00:00:00") == 2 * 86400);
}

TEST_CASE("zones count where both times have one") {
  CHECK(stamp_in("2025-03-06T20:00:00+08:00") - stamp_in("2025-03-06T12:00:00Z") == 0);
  CHECK(stamp_in("2025-03-06T20:00:00-0500") - stamp_in("2025-03-06 20:00:00") == 0);
}

TEST_CASE("a logger's rank is told from a setting or a sentence") {
  for (const char* line :
       {"[rank 3] up", "12:00 INFO rank=3 up", "[RANK 3/8] up", "Rank 3: up", "a | rank: 3 | up"}) {
    CHECK(PrefixReader().read(line).logged_rank == 3);
  }
  for (const char* line : {"lora rank=3 set", "local_rank=3 set", "alpha=1, rank=3, x", "  rank: 3",
                           "sent to rank 3 now"}) {
    CHECK(PrefixReader().read(line).logged_rank == none);
  }
}

TEST_CASE("a backtrace's frame numbers are no task labels") {
  PrefixReader reader;
  reader.read("stack backtrace:");
  reader.read("thread 'main' panicked");
  CHECK(reader.read("   0: core::panicking::panic").task == none);
}

TEST_CASE("host lists") {
  CHECK(hosts_in("gpu[09-11,20],login.example.com") ==
        Names{"gpu09", "gpu10", "gpu11", "gpu20", "login"});
  CHECK(hosts_in("r[1-2]n[1-2]") == Names{"r1n1", "r1n2", "r2n1", "r2n2"});
  CHECK(hosts_in("r[1-2]n[]") == Names{"r1n[]", "r2n[]"});
  CHECK(hosts_in("a[1-99999][1-99999][1-99999][]").empty());
  CHECK(hosts_in("a[1-512]b[1-256]").size() == longest_list);
  CHECK(hosts_in("a[1-512]b[1-256],c").empty());
  CHECK(numbers_in("1-131072").size() == longest_list);
  CHECK(numbers_in("0-131072").empty());
}

TEST_CASE("a path names a node only where that is likely") {
  CHECK(nodes_of({"job7/dmesg-node-02.txt", "job7/rank3.log", "job7/sha256-notes.log"}, {}) ==
        Names{"node-02", "", ""});
  CHECK(nodes_of({"oak12/syslog", "oak13/syslog", "x/birch_dmesg"}, {"birch"}) ==
        Names{"oak12", "oak13", "birch"});
}

TEST_CASE("a number too large for a counter is no reading, rather than 0") {
  CounterReader reader;
  CHECK(reader.read("rx_pause: 18446744073709551615").value_or(Counter()).value == UINT64_MAX);
  CHECK_FALSE(reader.read("rx_pause: 18446744073709551616"));
}
