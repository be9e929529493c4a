/* Functions whose bodies a test's own file does not have. */
#ifndef SDFG_TEST_ELSEWHERE_H
#define SDFG_TEST_ELSEWHERE_H

__attribute__((const, nothrow)) float constant_elsewhere(float x, int power);
__attribute__((nothrow)) float counted_elsewhere(float x);
float throwing_elsewhere(float x);

#endif
