#define ONES 1
