// The output of `sacct`, in columns or with -p or -P, read by its header.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/stamp.hpp"

namespace errkb::evidence {

struct JobRow {
  std::string job;
  bool is_step = false;
  std::string state;  ///< Its first word, such as "CANCELLED".
  std::string exit_code;
  std::vector<std::string> nodes;
  std::string failed_node;
  std::optional<Stamp> start;
  std::optional<Stamp> end;
};

class SacctReader {
 public:
  std::optional<JobRow> read(std::string_view line);

 private:
  [[nodiscard]] std::vector<std::string_view> cells_of(std::string_view line) const;

  std::size_t listed_names_ = 0;
  std::string header_;
  std::vector<std::size_t> column_ends_;  // Empty where bars divide the cells.
};

}  // namespace errkb::evidence
