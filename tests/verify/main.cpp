#include <cuda_runtime.h>

void launch(int *out);

int main() {
  int *out = nullptr;
  cudaMalloc(&out, sizeof *out);
  launch(out);
  return cudaDeviceSynchronize();
}
