void negate(int* x) { *x = -*x; }
