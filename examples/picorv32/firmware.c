/* SPDX-License-Identifier: Apache-2.0 */
/* Serves a host's commands with the calls of the exported header. system.py is the host. */
#include "model_model.h"
#ifdef PLAIN_LVQ
#include "plain_lvq.h"
#endif

#define HOST (*(volatile int32_t *)0x10000000)
#define CORE ((volatile uint32_t *)0x20000000)

#ifdef MODEL_OUTPUTS
#define ANSWERS MODEL_OUTPUTS
#else
#define ANSWERS 1
#endif

enum command { PREDICT, PREDICT_IN_C, LEARN, DUMP, LOAD, WRITE };

static int32_t raw[MODEL_RAW_VALUES], answers[ANSWERS];

static void receive(int32_t *words, size_t count)
{
    while (count--) *words++ = HOST;
}

static void send(const int32_t *words, size_t count)
{
    while (count--) HOST = *words++;
}

static uint32_t cycles(void)
{
    uint32_t count;
    __asm__ volatile("rdcycle %0" : "=r"(count) : : "memory");
    return count;
}

__attribute__((noinline)) static int predict(void)
{
#ifdef MODEL_CLASSES
    uint16_t label = 0;
    const int status = model_classify(CORE, raw, &label);
    answers[0] = label;
    return status;
#else
    return model_predict(CORE, raw, answers);
#endif
}

#ifdef PLAIN_LVQ
__attribute__((noinline)) static int predict_in_c(void)
{
    answers[0] = plain_lvq_classify(raw);
    return 0;
}
#endif

/* Takes raw values, and sends the status, the cycles from there to the answers, and the answers. */
static void timed(int (*call)(void))
{
    receive(raw, MODEL_RAW_VALUES);
    const uint32_t before = cycles();
    const int status = call();
    const uint32_t after = cycles();
    HOST = status;
    HOST = (int32_t)(after - before);
    send(answers, ANSWERS);
}

#ifdef MODEL_DUMP_WORDS /* the core learns */
static int learn(void)
{
    receive(raw, MODEL_RAW_VALUES);
    receive(answers, ANSWERS);
#if defined MODEL_CLASSES
    return model_learn(CORE, raw, (uint16_t)answers[0]);
#elif defined MODEL_OUTPUTS
    int16_t targets[ANSWERS];
    for (size_t at = 0; at < ANSWERS; at++) targets[at] = (int16_t)answers[at];
    return model_learn(CORE, raw, targets);
#else
    return model_learn(CORE, raw);
#endif
}

static void dump(void)
{
    static uint32_t words[MODEL_DUMP_WORDS];
    HOST = model_dump(CORE, words);
    send((const int32_t *)words, MODEL_DUMP_WORDS);
}
#endif

__attribute__((section(".start"), noreturn)) void start(void)
{
    for (;;) {
        switch (HOST) {
        case PREDICT: timed(predict); break;
#ifdef PLAIN_LVQ
        case PREDICT_IN_C: timed(predict_in_c); break;
#endif
#ifdef MODEL_DUMP_WORDS
        case LEARN: HOST = learn(); break;
        case DUMP: dump(); break;
#endif
        case LOAD: HOST = model_load(CORE); break;
        case WRITE: {
            const int32_t address = HOST;
            CORE[address / 4] = (uint32_t)HOST;
            break;
        }
        default: __builtin_trap();
        }
    }
}
