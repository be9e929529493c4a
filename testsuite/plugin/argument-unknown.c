/* { dg-do compile } */
/* { dg-options "-fplugin-arg-sdfg-fast" } */
/* { dg-error "valid arguments are dump=DIR, force and isa=" } */
int nothing;
