/* { dg-do compile } */
/* { dg-options "-fplugin-arg-sdfg-dump" } */
/* { dg-error "dump needs a folder" } */
int nothing;
