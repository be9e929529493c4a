/* Many sequential loops around a threaded one make GCC walk far when it analyses the version. */
/* { dg-do compile } */
void deep(unsigned *a, const unsigned *b, int n0, int n1, int n2, int n3, int n4, int n5, int n6,
          int n7, int n8, int n9, int n10, int n11)
{
    for (int i0 = 0; i0 < n0; i0++) /* { dg-optimized "threaded" } */
        for (int i1 = 0; i1 < n1; i1++)
            for (int i2 = i1 / 2; i2 < n2; i2++)
                for (int i3 = 0; i3 < n3; i3++)
                    for (int i4 = 0; i4 < n4; i4++)
                        for (int i5 = i4 / 2; i5 < n5; i5++)
                            for (int i6 = 0; i6 < n6; i6++)
                                for (int i7 = 0; i7 < n7; i7++)
                                    for (int i8 = i7 / 2; i8 < n8; i8++)
                                        for (int i9 = 0; i9 < n9; i9++)
                                            for (int i10 = 0; i10 < n10; i10++)
                                                for (int i11 = i10 / 2; i11 < n11; i11++)
                                                    a[i0 + i1 + i2 + i3 + i4 + i5 + i6 + i7 + i8 +
                                                      i9 + i10 + i11] +=
                                                        b[i0 + i1 + i2 + i3 + i4 + i5 + i6 + i7 +
                                                          i8 + i9 + i10 + i11];
}
