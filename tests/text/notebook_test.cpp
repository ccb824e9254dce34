#include "text/notebook.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "reading.hpp"

using namespace errkb;

namespace {

constexpr std::string_view notebook = R"json({
 "cells": [
  {"cell_type": "markdown", "source": ["a \"text\": ] note"], "metadata": {"text": "no"}},
  {"cell_type": "code", "metadata": {"outputs": [{"text": "no"}]}, "outputs": [
    {"name": "stderr", "output_type": "stream", "text": [
      "first \"line\"\n",
      "ends in \\"
    ]},
    {"data": {"image/png": "AAAA", "text/html": ["no"], "text/plain": "shown",
              "application/json": {"text/plain": "no"}}, "metadata": {"text": "no"}},
    {"ename": "OSError", "evalue": "no disk", "output_type": "error", "traceback": [
      "\u001b[0;31mOSError\u001b[0m: no disk\nsecond"
    ]},
    {"ename": "OSError", "evalue": "alone", "output_type": "error", "traceback": []},
    {"traceback": ["before"], "evalue": "no"}
   ], "source": "raise OSError('no')"}
 ],
 "metadata": {"text": "no"}, "nbformat": 4
}
)json";

std::string listing(std::string_view bytes) {
  return reading::read(bytes, {.is_notebook = true}).listing();
}

std::string with_output(const std::string& members) {
  return R"({"cells":[{"outputs":[{)" + members + "}]}]}";
}

}  // namespace

TEST_CASE("a notebook is known by its content or its name") {
  CHECK(text::is_notebook("-", notebook.substr(0, 64)));
  CHECK(text::is_notebook("-", "\xef\xbb\xbf{\r\n  \"nbformat\": 4,"));
  CHECK(text::is_notebook("-", R"({"metadata": {"name": ""}, "nbformat": 3)"));
  CHECK(text::is_notebook("a.ipynb", " {"));
  CHECK_FALSE(text::is_notebook("a.ipynb", "version 1"));
  CHECK_FALSE(text::is_notebook("a.ipynb", ""));
  CHECK_FALSE(text::is_notebook("a.log", R"({"cells": 3, "msg": "nbformat"})"));
}

TEST_CASE("only outputs are read, and an exception once") {
  CHECK(listing(notebook) ==
        "6:first \"line\"\n7:ends in \\\n9:shown\n12:OSError: no disk\n12:second\n14:alone\n"
        "15:before\n");
  CHECK(reading::raw_of(notebook, "OSError: no", true) == R"(OSError\u001b[0m: no)");
}

TEST_CASE("a notebook may be one line, old, or cut short") {
  std::string line(notebook);
  std::erase(line, '\n');
  CHECK(listing(line).starts_with("1:first \"line\"\n1:ends in \\\n1:shown\n1:OSError"));
  CHECK(listing(R"({"worksheets":[{"cells":[{"input":"no","outputs":[{"text":["a","b"]}]}]}]})") ==
        "1:a\n1:b\n");
  CHECK(listing(with_output(R"("data":{"text\/plain":["a"]})")) == "1:a\n");
  CHECK(listing(with_output(R"("evalue":"a","traceback":[""])")) == "1:a\n");
  CHECK(listing(R"({"cells":[{"outputs":[{"evalue":"cut sho)") == "1:cut sho\n");
}

TEST_CASE("an output longer than a block is read line by line") {
  std::string escaped;
  std::string expected;
  for (int step = 0; step < 9000; ++step) {
    escaped += R"(step \")" + std::to_string(step) + R"(\"\n)";
    expected += "1:step \"" + std::to_string(step) + "\"\n";
  }
  CHECK(listing(with_output(R"("text":")" + escaped + "\"")) == expected);
}

TEST_CASE("an error's value is not held back for ever") {
  const std::string value(text::NotebookFilter::most_held_bytes, 'x');
  const std::string bytes = with_output(R"("evalue":"oh )" + value + R"(","traceback":["oh"])");
  CHECK(reading::read(bytes, {"oh", true}).found.size() == 2);
}

TEST_CASE("the filter keeps the length and the lines of a damaged notebook") {
  std::mt19937 random(3);
  for (int round = 0; round < 1000; ++round) {
    const std::string bytes = reading::damaged(std::string(notebook), random);
    std::string out;
    text::NotebookFilter filter;
    filter.feed(bytes, out);
    filter.finish(out);
    REQUIRE(std::ranges::equal(bytes, out, [](char raw, char kept) {
      return kept == raw || (kept == '\r' && raw != '\n');
    }));
    listing(bytes);
  }
}
