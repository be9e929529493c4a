#include "elsewhere.h"

float constant_elsewhere(float x, int power)
{
    return power > 0 ? x * constant_elsewhere(x, power - 1) : 1;
}

float counted_elsewhere(float x)
{
    static int calls;
    return x + (float)calls++;
}

float throwing_elsewhere(float x)
{
    return counted_elsewhere(x);
}
