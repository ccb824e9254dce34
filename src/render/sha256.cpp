#include "render/sha256.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace errkb::render {
namespace {

using State = std::array<std::uint32_t, 8>;
using Rounds = std::array<std::uint32_t, 64>;
constexpr std::size_t block_bytes = 64;

/// FIPS 180-4 takes its constants from the fractional parts of the first primes' roots.
template <class Words>
Words prime_root_fractions(int degree) {
  Words words{};
  std::vector<int> primes;
  for (int number = 2; primes.size() < words.size(); ++number) {
    if (std::ranges::any_of(primes, [&](int prime) { return number % prime == 0; })) continue;
    const double root = std::pow(number, 1.0 / degree);
    words.at(primes.size()) = static_cast<std::uint32_t>(std::ldexp(root - std::floor(root), 32));
    primes.push_back(number);
  }
  return words;
}

std::string padded(std::string_view bytes) {
  std::string message = std::string(bytes) + '\x80';
  while (message.size() % block_bytes != block_bytes - 8) message += '\0';
  const std::uint64_t bits = std::uint64_t{8} * bytes.size();
  for (int shift = 56; shift >= 0; shift -= 8) message += static_cast<char>(bits >> shift);
  return message;
}

void absorb(State& state, std::string_view block) {
  using std::rotr;
  static const auto constants = prime_root_fractions<Rounds>(3);
  Rounds schedule{};
  for (std::size_t at = 0; at < block_bytes; ++at) {
    schedule[at / 4] = schedule[at / 4] << 8U | static_cast<unsigned char>(block[at]);
  }
  for (std::size_t round = 16; round < schedule.size(); ++round) {
    const std::uint32_t far = schedule[round - 15];
    const std::uint32_t near = schedule[round - 2];
    schedule[round] = schedule[round - 16] + (rotr(far, 7) ^ rotr(far, 18) ^ far >> 3U) +
                      schedule[round - 7] + (rotr(near, 17) ^ rotr(near, 19) ^ near >> 10U);
  }
  State working = state;
  for (std::size_t round = 0; round < schedule.size(); ++round) {
    const auto [a, b, c, d, e, f, g, h] = working;
    const std::uint32_t first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) +
                                ((e & f) ^ (~e & g)) + constants[round] + schedule[round];
    const std::uint32_t second =
        (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    working = {first + second, a, b, c, d + first, e, f, g};
  }
  for (std::size_t word = 0; word < state.size(); ++word) state[word] += working[word];
}

std::string base64_of(const State& state) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  std::uint64_t pending = 0;
  unsigned pending_bits = 0;
  for (const std::uint32_t word : state) {
    pending = pending << 32U | word;
    for (pending_bits += 32; pending_bits >= 6; pending_bits -= 6) {
      text += digits[pending >> (pending_bits - 6) & 0x3fU];
    }
  }
  return text + digits[pending << 2U & 0x3fU] + '=';  // 256 bits leave four over.
}

}  // namespace

std::string sha256_in_base64(std::string_view bytes) {
  auto state = prime_root_fractions<State>(2);
  const std::string message = padded(bytes);
  for (std::size_t at = 0; at < message.size(); at += block_bytes) {
    absorb(state, std::string_view(message).substr(at, block_bytes));
  }
  return base64_of(state);
}

}  // namespace errkb::render
