// What the library finds in one document. Appended text is fed to the scanners that read the rest;
// any other edit calls for a new Analysis.
#pragma once

#include <exception>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

#include "lsp/document.hpp"
#include "lsp/library.hpp"

namespace errkb::lsp {

/// A record that has hits.
struct Kind {
  std::string id;
  errkb_severity severity = ERRKB_SEVERITY_ERROR;
  bool is_general = false;
  std::string signature;
  std::string cause;                          ///< That of its first hit.
  std::map<std::string, std::string> quoted;  ///< That hit's captures which the cause may name.
  std::vector<std::size_t> lines;             ///< Those on which it is the best hit.
};

struct Hit {
  std::size_t line;  ///< From 0.
  Span span;
  Kind* kind;
  const std::string* cause;
};

class Analysis {
 public:
  /// Both must outlive the analysis.
  Analysis(const Library& library, const Document& document);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  ~Analysis() = default;

  /// Whether what was read so far still stands after an edit that starts here.
  [[nodiscard]] bool outlives_edit(std::size_t offset) const;
  /// Reads a slice, short enough that the client need not wait. Returns whether all is read; only
  /// then may the functions below be called.
  bool advance();

  /// As `errkb diagnose --json`.
  [[nodiscard]] const Json& verdict() const { return verdict_; }
  [[nodiscard]] const std::map<std::string, Kind, std::less<>>& kinds() const { return kinds_; }
  /// The best first.
  [[nodiscard]] std::span<const Hit> hits_on(std::size_t line) const;
  /// The last one on an earlier line, or null.
  [[nodiscard]] const Hit* hit_before(std::size_t line) const;
  /// The hit as a match, with advice that goes by the text before it.
  const Json& explain(const Hit& hit);

 private:
  /// A scanner that hands each hit to a function, which may throw and returns whether to go on.
  class Search {
   public:
    Search(const Library& library, std::function<bool(const errkb_hit&)> on_hit);
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    ~Search() = default;

    bool feed(std::string_view bytes);
    /// Gives the hits that wait for more text, such as those of an unfinished line.
    void peek();

   private:
    static int deliver(const errkb_hit* hit, void* search) noexcept;

    const Library* library_;
    std::function<bool(const errkb_hit&)> on_hit_;
    std::exception_ptr failure_;
    Owned<errkb_scanner> scanner_;
  };

  [[nodiscard]] std::string slice_from(std::size_t offset) const;
  Kind& kind_of(const errkb_hit& hit);
  const std::string& cause_of(const errkb_hit& hit, Kind& kind);
  bool keep(const errkb_hit& hit);
  void forget_unsettled_hits();

  const Library* library_;
  const Document* document_;
  Search search_;
  Owned<errkb_scanner> diagnosis_;
  std::size_t bytes_read_ = 0;
  bool has_read_line_end_ = true;

  std::map<std::string, Kind, std::less<>> kinds_;
  std::map<std::vector<std::string>, std::string> causes_;  // By record and quoted captures.
  std::vector<Hit> hits_;
  std::size_t settled_hits_ = 0;  // More text may change the others.
  Json verdict_;
  std::map<std::pair<std::size_t, const Kind*>, Json> explanations_;  // By line.
};

}  // namespace errkb::lsp
