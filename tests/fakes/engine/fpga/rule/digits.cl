#include "ones.inc"
#include "tens.inc"

kernel void digits(global int* x) { *x = HUNDREDS + TENS + ONES; }
