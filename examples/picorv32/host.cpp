// SPDX-License-Identifier: Apache-2.0
// Runs the system in Verilator, with the host's words on standard input and output, until the
// firmware asks for a word and there is none left.
#include <cstdint>
#include <cstdio>

#include "Vsystem.h"

constexpr uint64_t kMaxSilentCycles = 200'000'000;

static int fail(const char *reason) {
    std::fprintf(stderr, "%s\n", reason);
    return 1;
}

int main() {
    Vsystem system;
    for (uint64_t cycle = 0, last_word = 0; cycle - last_word < kMaxSilentCycles; cycle++) {
        system.rst = cycle < 4;
        if (!system.rst) {
            if (system.trap) return fail("the CPU has trapped");
            if (system.refused) return fail("an access got SLVERR");
            if (system.host_read && std::fread(&system.host_rdata, 4, 1, stdin) != 1) return 0;
            if (system.host_write) std::fwrite(&system.host_wdata, 4, 1, stdout);
            if (system.host_read || system.host_write) last_word = cycle;
        }
        system.clk = 0;
        system.eval();
        system.clk = 1;
        system.eval();
    }
    return fail("the firmware hangs");
}
