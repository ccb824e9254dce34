// Something of which all requests together may hold only so much.
#pragma once

#include <atomic>
#include <cstdint>

namespace errkb::http {

class Allowance {
 public:
  explicit Allowance(std::uint64_t most) : most_(most) {}

  /// One holder's part. Parts grow on one thread alone, and are given back on any.
  class Share {
   public:
    explicit Share(Allowance& whole) : whole_(&whole) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { give_back(); }

    [[nodiscard]] bool take(std::uint64_t amount) {
      if (amount > whole_->most_ - whole_->taken_) return false;
      whole_->taken_ += amount;
      amount_ += amount;
      return true;
    }

    void give_back() {
      whole_->taken_ -= amount_;
      amount_ = 0;
    }

   private:
    Allowance* whole_;
    std::uint64_t amount_ = 0;
  };

 private:
  std::uint64_t most_;
  std::atomic<std::uint64_t> taken_ = 0;
};

}  // namespace errkb::http
