#include <tile.cuh>

__global__ void fill(int *out) { *out = tile(); }

void launch(int *out) { fill<<<1, 1>>>(out); }
