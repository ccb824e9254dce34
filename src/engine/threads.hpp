// How many threads a call uses.
#pragma once

#include <algorithm>
#include <thread>

namespace errkb::engine {

/// 0 asks for one for each core.
inline unsigned threads_for(unsigned asked) {
  constexpr unsigned most_by_default = 16;  // Reading a file keeps no more than this busy.
  constexpr unsigned most = 256;
  return asked == 0 ? std::clamp(std::thread::hardware_concurrency(), 1U, most_by_default)
                    : std::min(asked, most);
}

}  // namespace errkb::engine
