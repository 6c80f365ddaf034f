// SPDX-License-Identifier: Apache-2.0
// A serial cable to a simulated board. It touches only the pins clk, rx and tx, and times its bits
// by the baud rate, not by the design's divisor. Time passes only while the host waits for bytes.
//
// usage: Vtop CLOCK_HZ BAUD
// Each call on standard input is a Call and the bytes to send. The answer on standard output is a
// 64-bit count and the bytes that arrived.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <unistd.h>
#include <vector>

#include "Vtop.h"

namespace {

constexpr int kBits = 10;            // start, eight of data, stop
constexpr uint64_t kPowerUp = 1000;  // cycles before the cable is plugged in

struct Call {
  uint64_t sent, cycles, delimiter, limit;  // it waits until any of the last three is reached
};

class Cable {
 public:
  explicit Cable(double cycles_a_bit) : cycles_a_bit_(cycles_a_bit) {
    while (cycle_ < kPowerUp) tick();
  }

  ~Cable() { top_.final(); }

  void send(const std::vector<uint8_t>& bytes) {
    if (queue_.empty()) send_start_ = cycle_;
    queue_.insert(queue_.end(), bytes.begin(), bytes.end());
  }

  std::vector<uint8_t> receive(const Call& call) {
    received_.clear();
    for (uint64_t i = 0; i < call.cycles && received_.size() < call.limit; i++) {
      tick();
      if (!received_.empty() && received_.back() == call.delimiter) break;
    }
    return received_;
  }

 private:
  void tick() {
    top_.rx = drive();
    top_.clk = 0;
    top_.eval();
    top_.clk = 1;
    top_.eval();
    cycle_++;
    listen(top_.tx);
  }

  bool drive() {
    if (!queue_.empty() && cycle_ >= send_start_ + kBits * cycles_a_bit_) {
      queue_.pop_front();
      send_start_ += kBits * cycles_a_bit_;
    }
    if (queue_.empty()) return true;
    const int bit = (cycle_ - send_start_) / cycles_a_bit_;
    return (0x600 | queue_.front() << 1) >> bit & 1;
  }

  void listen(bool line) {
    if (heard_bits_ < 0 && !line) {
      heard_bits_ = heard_ = 0;
      listen_start_ = cycle_;
    }
    if (heard_bits_ < 0 || cycle_ < listen_start_ + (heard_bits_ + 0.5) * cycles_a_bit_ - 0.5) return;
    heard_ |= line << heard_bits_++;
    if (heard_bits_ < kBits) return;
    if (line && !(heard_ & 1)) received_.push_back(heard_ >> 1);
    heard_bits_ = -1;
  }

  const double cycles_a_bit_;
  Vtop top_;
  uint64_t cycle_ = 0;
  std::deque<uint8_t> queue_;
  std::vector<uint8_t> received_;
  double send_start_ = 0, listen_start_ = 0;
  int heard_bits_ = -1, heard_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  // What the design prints, such as a failed assertion, must not mix with the answers.
  FILE* answers = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Cable cable(std::atof(argv[1]) / std::atof(argv[2]));
  for (Call call; std::fread(&call, sizeof call, 1, stdin) == 1;) {
    std::vector<uint8_t> bytes(call.sent);
    if (std::fread(bytes.data(), 1, bytes.size(), stdin) != bytes.size()) return 2;
    cable.send(bytes);
    bytes = cable.receive(call);
    const uint64_t count = bytes.size();
    std::fwrite(&count, sizeof count, 1, answers);
    std::fwrite(bytes.data(), 1, bytes.size(), answers);
    std::fflush(answers);
  }
  return 0;
}
