// SPDX-License-Identifier: Apache-2.0
// Drives any core through its common ports, with no stalls: it loads a model over AXI4-Lite,
// streams samples, and reads words back. It checks no result. harness.py has the two file formats.
//
// usage: harness JOB OUTPUT

#include <cstdint>
#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "Vtop.h"

namespace {

constexpr uint64_t kLinger = 1000;         // cycles to watch for an extra result
constexpr uint64_t kFlushEvery = 1 << 16;  // cycles; the output's size shows progress

struct Header {
  uint64_t writes, reads, samples, beat_bytes, sample_beats, result_beats, idle_limit;
};

template <typename T>
std::vector<T> take(std::istream& file, uint64_t count) {
  std::vector<T> items(count);
  file.read(reinterpret_cast<char*>(items.data()), count * sizeof(T));
  return items;
}

template <typename T>
void put(std::ostream& file, const T& item) {
  file.write(reinterpret_cast<const char*>(&item), sizeof item);
}

class Harness {
 public:
  Harness(const Header& header, std::ostream& output) : header_(header), output_(output) {
    top_.s_axil_wstrb = 0xF;
    top_.s_axil_bready = top_.s_axil_rready = top_.m_axis_tready = 1;
    top_.rst = 1;
    top_.eval();
    tick();
    top_.rst = 0;
  }

  ~Harness() { top_.final(); }

  void write(uint32_t address, uint32_t word) {
    top_.s_axil_awaddr = address;
    top_.s_axil_wdata = word;
    top_.s_axil_awvalid = top_.s_axil_wvalid = 1;
    for (progress_ = cycle_; !top_.s_axil_bvalid;) {
      const bool address_taken = top_.s_axil_awready, data_taken = top_.s_axil_wready;
      tick();
      if (address_taken) top_.s_axil_awvalid = 0;
      if (data_taken) top_.s_axil_wvalid = 0;
    }
    if (top_.s_axil_bresp) throw std::runtime_error("a write of the model was refused");
    tick();
  }

  uint32_t read(uint32_t address) {
    top_.s_axil_araddr = address;
    top_.s_axil_arvalid = 1;
    for (progress_ = cycle_; !top_.s_axil_rvalid;) {
      const bool taken = top_.s_axil_arready;
      tick();
      if (taken) top_.s_axil_arvalid = 0;
    }
    if (top_.s_axil_rresp) throw std::runtime_error("a read of the model was refused");
    const uint32_t word = top_.s_axil_rdata;
    tick();
    return word;
  }

  // No output of a core depends on an input within a cycle, so they are read before the inputs
  // are evaluated. Verilator keeps a port of any width as little-endian bytes.
  void stream(const std::vector<char>& beats) {
    const uint64_t size = header_.beat_bytes, total = beats.size() / size;
    std::vector<char> result(header_.result_beats * size);
    uint64_t sent = 0, results = 0, received = 0, start = 0;
    for (progress_ = cycle_; results < header_.samples; tick()) {
      top_.s_axis_tvalid = sent < total;
      if (sent < total) {
        std::memcpy(&top_.s_axis_tdata, &beats[sent * size], size);
        top_.s_axis_tlast = (sent + 1) % header_.sample_beats == 0;
        if (top_.s_axis_tready) {
          if (sent++ == 0) start = cycle_;
          progress_ = cycle_;
        }
      }
      if (!top_.m_axis_tvalid) continue;
      if (received < header_.result_beats) {
        std::memcpy(&result[received * size], &top_.m_axis_tdata, size);
      }
      received++;
      if (!top_.m_axis_tlast) continue;
      if (++results > sent / header_.sample_beats) throw std::runtime_error(kExtra);
      put(output_, cycle_ - start);
      put(output_, received);
      output_.write(result.data(), result.size());
      received = 0;
      progress_ = cycle_;
    }
    top_.s_axis_tvalid = 0;
    for (uint64_t i = 0; i < kLinger; i++, tick()) {
      if (top_.m_axis_tvalid) throw std::runtime_error(kExtra);
    }
  }

 private:
  static constexpr const char* kExtra = "a result that no sample asked for";

  void tick() {
    top_.clk = 0;
    top_.eval();
    top_.clk = 1;
    top_.eval();
    if (++cycle_ % kFlushEvery == 0) output_.flush();
    if (cycle_ - progress_ > header_.idle_limit) {
      throw std::runtime_error("time-out: nothing for " + std::to_string(header_.idle_limit) + " cycles");
    }
  }

  const Header header_;
  std::ostream& output_;
  Vtop top_;
  uint64_t cycle_ = 0, progress_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::ifstream job(argv[1], std::ios::binary);
  std::ofstream output(argv[2], std::ios::binary);
  try {
    job.exceptions(std::ios::failbit);
    const Header header = take<Header>(job, 1)[0];
    const auto writes = take<uint32_t>(job, 2 * header.writes);
    const auto reads = take<uint32_t>(job, header.reads);
    const auto beats = take<char>(job, header.samples * header.sample_beats * header.beat_bytes);
    Harness harness(header, output);
    for (size_t i = 0; i < writes.size(); i += 2) harness.write(writes[i], writes[i + 1]);
    harness.stream(beats);
    for (const uint32_t address : reads) put(output, harness.read(address));
  } catch (const std::exception& error) {
    std::cout << error.what() << std::endl;
    return 1;
  }
  return 0;
}
