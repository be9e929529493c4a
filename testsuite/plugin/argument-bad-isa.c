/* { dg-do compile } */
/* { dg-options "-fplugin-arg-sdfg-isa=sse9" } */
/* { dg-error "valid values of isa are generic, avx2 and avx512" } */
int nothing;
