/* The test driver catches the faults that it is there to catch. Each kernel runs in a child, on two
 * threads, with four initialised bytes at the start of eight. */
#include "testsuite/cuda-driver/memory.h"
#include "testsuite/cuda-driver/ptx.h"
#include "testsuite/lib/unit.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void run_kernel(const char *code)
{
    char text[512];
    snprintf(text, sizeof text,
             ".visible .entry k(.param .u64 p) { ld.param.u64 %%a, [p]; %s ret; }", code);
    uint64_t address = device_allocate(8);
    device_write(HOST, address, "abcd", 4);
    ptx_launch(ptx_parse(text), (unsigned[]){1, 1, 1}, (unsigned[]){2, 1, 1}, (char *)&address);
}

/* An empty `complaint` stands for none. */
static void expect(const char *what, const char *code, const char *complaint)
{
    int ends[2], status;
    char message[256] = "";
    if (pipe(ends))
        exit(EXIT_FAILURE);
    if (!fork()) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(ends[1], STDERR_FILENO);
        run_kernel(code);
        _exit(0);
    }
    close(ends[1]);
    wait(&status);
    bool complains = read(ends[0], message, sizeof message - 1) > 0;
    close(ends[0]);
    report(complains == (status != 0) && complains == (*complaint != 0) && says(message, complaint),
           what);
}

int main(void)
{
    expect("a sound kernel runs", "ld.global.u32 %x, [%a]; st.global.u32 [%a+4], 1;", "");
    expect("a read past the end", "ld.global.u32 %x, [%a+8];", "stray access");
    expect("a host pointer", "ld.global.u32 %x, [4096];", "stray access");
    expect("a short upload", "ld.global.u64 %x, [%a];", "uninitialised read");
    expect("a misaligned access", "ld.global.u16 %x, [%a+1];", "misaligned");
    expect("two writes", "st.global.u32 [%a], %tid.x;", "race");
    expect("a read and a write", "ld.global.u32 %x, [%a]; st.global.u32 [%a], %x;", "race");
    expect("an unknown instruction", "bar.sync 0;", "unknown PTX instruction");
    expect("an unknown modifier", "div.approx.f32 %x, %x, %x;", "unknown modifier");
    return 0;
}
