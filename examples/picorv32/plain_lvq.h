/* SPDX-License-Identifier: Apache-2.0 */
/* The same LVQ network with no core, in integers, to compare cycles with. To be fast it scales with
 * one multiplication, which may be a little off in a code's lowest bits, and flags no value.
 */
#include "plain_lvq_tables.h" /* from plain_lvq.py */

#define STRIDE 3 /* features between two looks at whether a prototype has lost */

/* The class of the nearest prototype by Manhattan distance. */
static inline int32_t plain_lvq_classify(const int32_t *raw)
{
    int32_t x[MODEL_FEATURES];
#pragma GCC unroll 256
    for (size_t at = 0; at < MODEL_FEATURES; at++) {
        const struct scale scale = scales[at];
        const int32_t value = raw[at];
        x[at] = value < scale.low ? 0
              : value > scale.high ? MODEL_MOST_CODE - MODEL_LEAST_CODE
              : (int32_t)((((uint32_t)value - (uint32_t)scale.low) * scale.gain + scale.offset) >> GAIN_FRAC);
    }

    int32_t best = INT32_MAX;
    size_t winner = 0;
    for (size_t prototype = 0; prototype < PROTOTYPES; prototype++) {
        int32_t distance = 0;
#pragma GCC unroll 256
        for (size_t at = 0; at < MODEL_FEATURES; at++) {
            const int32_t w = prototypes[prototype][at];
            distance += x[at] < w ? w - x[at] : x[at] - w;
            if (at % STRIDE == STRIDE - 1 && distance >= best) break;
        }
        if (distance < best) best = distance, winner = prototype;
    }
    return labels[winner];
}
