/* Succeeds if a program can open NVRTC, as the runtime does. */
#include <dlfcn.h>

int main(void)
{
    return !dlopen("libnvrtc.so.13", RTLD_LAZY) && !dlopen("libnvrtc.so.12", RTLD_LAZY);
}
