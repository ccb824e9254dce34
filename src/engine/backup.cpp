#include "engine/backup.hpp"

#include "engine/browse.hpp"
#include "engine/learning.hpp"
#include "engine/outcomes.hpp"

namespace errkb::engine {

std::string export_all(const Knowledge& knowledge) {
  return export_records(knowledge, {}) + export_outcomes(knowledge, {}) +
         export_learned_logs(knowledge);
}

}  // namespace errkb::engine
