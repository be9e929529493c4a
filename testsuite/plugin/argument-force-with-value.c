/* { dg-do compile } */
/* { dg-options "-fplugin-arg-sdfg-force=no" } */
/* { dg-error "force takes no value" } */
int nothing;
