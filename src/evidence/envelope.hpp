// What the wrapping of a line says of it: a container runtime's time, a JSON logger's fields.
#pragma once

#include <optional>
#include <string_view>

#include "evidence/line_prefix.hpp"

namespace errkb::evidence {

struct Envelope {
  std::optional<Stamp> time;
  std::string_view host;
  int rank = none;
  bool is_error = false;

  /// Fills in the writer, where the line itself does not name one.
  void complete(LinePrefix& prefix) const;
};

/// `json` is the whole object, or empty. The result refers to it.
Envelope read_envelope(std::string_view time, std::string_view json);

}  // namespace errkb::evidence
