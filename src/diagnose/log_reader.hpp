// Reads one text file of a job into observations, line by line.
#pragma once

#include <span>

#include "diagnose/cues.hpp"
#include "diagnose/observations.hpp"
#include "diagnose/report_reader.hpp"
#include "diagnose/writers.hpp"
#include "evidence/envelope.hpp"

namespace errkb::diagnose {

/// A hit with its record.
struct KnownHit {
  model::Hit hit;
  std::shared_ptr<const model::Record> record;
};

class LogReader {
 public:
  /// `is_fatal` says that the file holds nothing but the error of which its writer died.
  explicit LogReader(const Bounds& bounds, bool is_fatal = false)
      : bounds_(&bounds), is_fatal_(is_fatal) {}

  /// A line of the job's last file, with its hits.
  void read(Observations& job, std::string_view text, std::uint64_t number,
            std::span<KnownHit> hits, const evidence::Envelope& envelope = {});

 private:
  struct Line {
    std::string_view text;
    std::uint64_t number;
    std::span<KnownHit> hits;
    evidence::LinePrefix prefix;
    Cues cues;
    bool is_logged_as_error;

    [[nodiscard]] Mark mark() const;
    [[nodiscard]] bool tells_of_retry() const;
  };

  bool keep_time(File& file, const evidence::LinePrefix& prefix,
                 const std::optional<Stamp>& envelope_time);
  bool read_report(Observations& job, const Line& line);
  bool read_launcher(Observations& job, Writer& writer, const Line& line);
  static void read_facts(Observations& job, Stream& stream, const Line& line);
  void read_output(Observations& job, Writer& writer, const Line& line, bool is_quoted);
  static void join_exception(const Observations& job, const Writer& writer, const Line& line,
                             Event& event);
  [[nodiscard]] std::optional<Event> error_in(const Line& line, bool is_exception) const;
  static void read_routine(Observations& job, Writer& writer, const Line& line);
  [[nodiscard]] Event event_at(const Line& line, const KnownHit* known) const;

  const Bounds* bounds_;
  bool is_fatal_;
  bool has_own_clock_ = false;
  evidence::PrefixReader prefixes_;
  ReportReader reports_;
  Writers writers_;
  std::optional<Stamp> time_;
  std::map<std::pair<int, int>, Mark> agent_failures_;  // By task and agent.
};

}  // namespace errkb::diagnose
