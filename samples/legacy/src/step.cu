#include "physics.h"

__device__ float gravity();
__device__ float speed;

__global__ void accelerate(float seconds) { speed = gravity() * seconds; }

float speed_after(float seconds) {
    float result = 0;
    accelerate<<<1, 1>>>(seconds);
    cudaMemcpyFromSymbol(&result, speed, sizeof result);
    return result;
}
